/* Besides the stage match_rules () of bot/stages.h. */
#pragma once

#include "bot/bot.h"
#include "bot/model/rule.h"

/* Applies a rule that was just stored to all runs, and links them. Puts `hits`, and any `warnings`, into
 * @summary. If it is interrupted, the next pass carries on. */
gboolean match_new_rule (Bot *bot, Rule *rule, json_object *summary, GError **error);
