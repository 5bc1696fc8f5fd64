/* Lists of bugs. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"

/* [put_bug_heading () + {runs, jobs, first_seen, last_seen}], most runs first. A @limit of 0 gives all. */
json_object *bugs_view (Bot *bot, const LinkFilter *filter, gsize limit, GError **error);

/* [bug_to_json ()] */
json_object *mirror_view (Bot *bot, const BugFilter *filter, GError **error);
