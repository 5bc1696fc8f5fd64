/* Which payloads have a change. */
#pragma once

#include "bot/facts/fix_trail.h"

/* One FixPresence for each of @payloads, which the caller frees. A payload has @change when all its images of
 * that repository do. What is not stored is asked of git; until that answers, changelogs may, and @gaps says
 * why.
 */
FixPresence *presence_of_change (Bot *bot, const Change *change, const GPtrArray *payloads, GArray *gaps,
                                 GError **error);
