/* Filters turn facts into wording inside a tag, left to right: {{runs | first 3 | count}}. Null stays null.
 *
 *   percent      0.123 gives 12%; a share that is not 0 or 1 never rounds to 0% or 100%
 *   round N      N decimals
 *   duration     5400 gives 1h30m
 *   seconds      the same, but under a minute with its fraction: 0.25s
 *   size         bytes, as 1.2 MB
 *   date, time   an RFC 3339 time as 2020-09-01, or 2020-09-01 12:00
 *   short N      one line of at most N characters
 *   url          escaped as one segment or parameter of a URL
 *   code         a Markdown code span, in which nothing is markup, a mention or a link; write it in {{{ }}}
 *   href         a whole URL as the target of a Markdown link; write it in {{{ }}}
 *   join         an array's items, or an object's "key value" pairs, with commas between
 *   join N       the same, but a list that passes N characters ends with "and 3 more"
 *   hash         a commit's id cut to ten digits; any other name as it is
 *   count        an array's length
 *   first N      an array's first N items
 *   last N       its last N
 *   pairs        an object as an array of {key, value}
 *   is WORD      whether the value is WORD: {{#state | is fixed}}...{{/state}}
 *   over N       whether the value is more than N
 *   plural WORD  a number, or an array's length, with its noun: 1 run, 2 runs
 */
#pragma once

#include "bot/util/json.h"

/* Replaces *@value, which the caller owns, with the result of @filter: a name, and perhaps an argument. */
gboolean filter_apply (const char *filter, json_object **value, GError **error);
