/* What regbot reads in a bug and its duplicates and clones. */
#pragma once

#include "bot/bot.h"

/* {bug, matched, bugs, duplicates, left_out,
 *  signatures: [{kind, text, quote, jobs, quoted_in, comment, weakness, cause}]}.
 * Lines that can be no evidence are only counted, unless @lists_all. An unknown bug is ERROR_NOT_FOUND. */
json_object *signatures_view (Bot *bot, BugId bug, gboolean lists_all, GError **error);
