/* The review queue: the links that most need a person's yes or no, and how regbot has done on this site. */
#pragma once

#include "bot/bot.h"

/* { items: [link_view () or a candidate of `explain`, + {why, run, runs, differences}],
 *   waiting,                                   all that there are; only @limit are listed, unless that is 0
 *   record: {judged, right, sure: {judged, right}, doubtful: {judged, right}} }
 *
 * `why` is `first` for a bug that no person has confirmed a link of, `doubtful` for a link that regbot is not
 * sure of, and `candidate` for one that it did not make. An item stands for the `runs` after @since that have
 * its line, and those with the most come first. */
json_object *review_view (Bot *bot, gint64 since, gsize limit, GError **error);
