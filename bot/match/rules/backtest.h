/* What a rule would have done to the stored runs. */
#pragma once

#include "bot/bot.h"
#include "bot/model/rule.h"

/* Tries @rule on the runs that finished after @since. An invalid or runaway rule is an error. Gives
 *
 *   since
 *   runs             within the rule's limits, without aborted ones
 *   failed, passed   {runs, hit}; passing runs count only where their text was stored
 *   linked           hits that count toward the rule's bug already
 *   overlaps         [{bug, summary, runs}]: the other bugs of the runs hit
 *   jobs             [{job, hit}], most first
 *   examples         [{run, url, result, file, line, text, gap}], the newest
 *   broad            why it is too broad: any of "vague", "passing", "common" and "overlap"
 */
json_object *rule_backtest (Bot *bot, Rule *rule, gint64 since, GError **error);
