/* A match as facts for people and scripts. */
#pragma once

#include "bot/bot.h"
#include "bot/match/bugs/matcher.h"

/* {outcome, bug, bugs, candidates, evidence}. `bugs` are the links and `bug` the first of them, or null.
 * `candidates` are numbers, best first, and `evidence` has an object for each. Bugs that the asker may not
 * see are left out, and the outcome is then that of the rest. */
json_object *match_view (Bot *bot, const Match *match, GError **error);
