/* People's rules. */
#pragma once

#include "bot/bot.h"
#include "bot/model/rule.h"

/* rule_to_json () + {hits} */
json_object *rule_view (Bot *bot, const Rule *rule, GError **error);

/* [rule_view ()], of @only that bug unless it is 0. */
json_object *rules_view (Bot *bot, BugId only, GError **error);

/* {rule, backtest}, with the @backtest of rule_backtest (). */
json_object *rule_tested_view (const Rule *rule, json_object *backtest);

/* The same + {ok, hits, warnings}. @applied is from match_new_rule (), or NULL if the rule was refused. */
json_object *rule_added_view (const Rule *rule, json_object *backtest, json_object *applied);
