/* Whether something that used to pass now fails every time. */
#pragma once

#include <glib.h>

typedef struct
{
  guint length;  /* the latest runs, which all failed */
  guint telling; /* how many of them it took to rule out chance; 0 if they do not */
} FailureStreak;

/* @failed says it of each run, the latest first. The runs before the streak give the usual rate. */
FailureStreak streak_measure (const gboolean *failed, guint n_runs);
