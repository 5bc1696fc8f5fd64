/* A report while its facts are gathered, for the files of bot/report/. */
#pragma once

#include "bot/bot.h"
#include "bot/report/week.h"

typedef struct
{
  Bot *bot; /* it sees no restricted bug */
  Week week;
  gint64 previous_start;
  gint64 end; /* of what has happened so far */
  json_object *facts;
} ReportDraft;

/* Puts `bugs`, `owners`, `minor_bugs`, `new`, `worse`, `fixed`, `clusters`, `costliest`, `broke` and
 * `failed_fixes`. It needs the `total` of rates_put (). */
gboolean report_subjects_put (const ReportDraft *draft, GError **error);

/* Names the `bug` or `cluster` of @row: adds `summary`, and for a bug {component, status, url}. */
gboolean report_subject_name (Bot *bot, json_object *row, GError **error);

/* Puts `payloads`, the ones that did badly, and `payloads_failing_every_run`. */
gboolean report_payloads_put (const ReportDraft *draft, GError **error);
