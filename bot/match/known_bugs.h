/* The bugs that failures are matched against: the open ones and those closed lately. A duplicate's text
 * counts toward its original, and a bug's clones for other releases are one candidate. */
#pragma once

#include "bot/match/matcher.h"

typedef struct Bot Bot;

/* A matcher over the store's bugs as of bot->now, restricted ones included. */
Matcher *known_bugs_load (Bot *bot, GError **error);
