/* Which payloads have a change. */
#pragma once

#include "bot/facts/fix_trail.h"
#include "bot/ports/repositories.h"

/* One FixPresence for each of @payloads, which the caller frees. A payload has @change when all its images of
 * that repository do. What git answers is stored; where it cannot answer, changelogs may, and @gaps says why.
 */
FixPresence *presence_of_change (Bot *bot, Repositories *repositories, const Change *change,
                                 const GPtrArray *payloads, json_object *gaps, GError **error);
