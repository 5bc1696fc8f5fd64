/* The bugs that failures are matched against: the open ones and those closed lately. A duplicate's text
 * counts toward its original, and a bug's clones for other releases are one candidate. */
#pragma once

#include "bot/bot.h"
#include "bot/match/matcher.h"

/* A matcher over the store's bugs as of bot->now, restricted ones included. */
Matcher *known_bugs_load (Bot *bot, GError **error);

/* The family of the stored bug @id, however long ago it was closed. @out_is_matched tells whether
 * known_bugs_load () includes it. */
Family *known_bugs_family (Bot *bot, BugId id, gboolean *out_is_matched, GError **error);
