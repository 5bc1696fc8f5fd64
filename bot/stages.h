/* The stages of one pass, in order. Each adds its counts to @summary, which `sync` gives under the stage's
 * key. A stage with several sources tries them all, records each with store_source_report (), and fails if
 * any did. What it skipped and went on from goes into an array of texts, `warnings`, in the summary. */
#pragma once

#include "bot/bot.h"

typedef gboolean (*Stage) (Bot *bot, json_object *summary, GError **error);

gboolean collect_bugs (Bot *bot, json_object *summary, GError **error);
gboolean collect_runs (Bot *bot, json_object *summary, GError **error);
gboolean collect_payloads (Bot *bot, json_object *summary, GError **error);
gboolean match_runs (Bot *bot, json_object *summary, GError **error);
gboolean match_rules (Bot *bot, json_object *summary, GError **error);
gboolean decide_actions (Bot *bot, json_object *summary, GError **error);
gboolean deliver_outbox (Bot *bot, json_object *summary, GError **error);
gboolean retain (Bot *bot, json_object *summary, GError **error);

typedef enum
{
  SYNC_COLLECT = 1 << 0,
  SYNC_PROCESS = 1 << 1, /* everything after collecting */
  SYNC_REPORT = 1 << 2,  /* the weekly report, if it is due */
} SyncParts;

/* Runs the stages of @parts. Gives {ok, errors: [{stage, message}], warnings: [text]} and each stage's
 * summary. A failed source holds nothing up, but nothing is decided or sent after matching has failed. */
json_object *sync_pass (Bot *bot, SyncParts parts);

/* For `doctor`: each tries its sources, and reports every one with check_report (). */
void check_ci_sources (Bot *bot, json_object *checks);
void check_payload_sources (Bot *bot, json_object *checks);
void check_tracker (Bot *bot, json_object *checks);

/* Appends {kind, name, ok, problem} to @checks, and lends it for more facts, such as `notes`, an array of
 * texts.
 * @problem is NULL when all is well, and otherwise says what to fix. */
json_object *check_report (json_object *checks, const char *kind, const char *name, const GError *problem);
