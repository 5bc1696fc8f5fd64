/* Applying people's rules to runs. */
#pragma once

#include "bot/bot.h"
#include "bot/model/rule.h"

/* Applies a rule that was just stored to all runs, and links them. Puts `hits`, and any `warnings`, into
 * @summary. If it is interrupted, the next pass carries on. */
gboolean match_new_rule (Bot *bot, Rule *rule, json_object *summary, GError **error);

/* The stage that applies every rule to the runs that it has not seen. */
gboolean match_rules (Bot *bot, json_object *summary, GError **error);
