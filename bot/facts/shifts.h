/* Tests and jobs whose failure rate jumped or recovered, found without any failure text. */
#pragma once

#include "bot/bot.h"
#include "bot/util/json.h"

/* Members left at 0 or NULL take the default. */
typedef struct
{
  gint64 until;        /* the end of the recent window: Bot.now */
  gint64 recent;       /* its length: a week */
  gint64 baseline;     /* the length of the window before it: four weeks */
  const char *job;     /* a name or a glob: every job */
  const char *release; /* every release */
} ShiftQuery;

/* { since, baseline_since, until, tested, threshold,
 *   shifts: [{kind: job|test, name, release, direction: jump|recovery, p, around,
 *             recent: COUNT, baseline: COUNT, jobs: [name]}] }
 * Jobs come first, and then the surest. Where nothing changed, under one shift is expected in all. */
json_object *shifts_find (Bot *bot, ShiftQuery query, GError **error);
