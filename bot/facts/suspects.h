/* The changes that may have caused a failure, ranked by the evidence. docs/payloads.md has the method.
 *
 * Both functions give
 *   { from, to,              the payloads compared; from is null when there is no earlier one
 *     suspects: [change_to_json() + {score, confident, doubt, component, reasons: [{kind, text, path}]}],
 *     gaps: [{repo, reason}] }
 * with every change in the range, best first. At most one is `confident`. The partial
 * "suspect-reasons" puts the reasons of one into words, one a line.
 */
#pragma once

#include "bot/bot.h"
#include "bot/measure/scope.h"
#include "bot/model/subject.h"
#include "bot/util/json.h"

/* Where the first bad payload lies, both ends included. */
typedef struct
{
  const char *earliest;
  const char *latest;
  const char *last_good; /* the last tested payload before @earliest; NULL for the one just before it */
} SuspectRange;

/* Judges by the text of @subject's runs. @scope says which variants fail.
 * Payloads that are not stored give no suspects and a gap, not an error. */
json_object *suspects_of_subject (Bot *bot, Subject subject, SuspectRange range, const Scope *scope,
                                  GError **error);

/* Judges by the failures on payload @name that the payloads before it did not have. The range starts at
 * @from, or for NULL at the last earlier payload on which the failing jobs were free of them. It also gives
 * {failures: [{job, test}], known_failures}: the new ones, and how many others there were. */
json_object *suspects_of_payload (Bot *bot, const char *name, const char *from, GError **error);
