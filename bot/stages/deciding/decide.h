/* The stage that puts bugs and clusters before the policies, and what commands ask of them. */
#pragma once

#include "bot/bot.h"
#include "bot/model/action.h"

/* Puts the subjects of the actions @ids (gint64) before the policies again, and withdraws what they no longer
 * call for. What still holds keeps the text that a person has read. */
gboolean decide_recheck (Bot *bot, GArray *ids, GError **error);

gboolean decide_actions (Bot *bot, json_object *summary, GError **error);

/* The action that files a bug for a cluster, however young it is. @component may be NULL; when the evidence
 * names none either, the error is ERROR_USAGE. */
Action *decide_filing (Bot *bot, const char *cluster_id, const char *component, GError **error);
