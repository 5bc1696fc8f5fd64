/* What a person said with `link` or `unlink`. It covers any of a run, a cluster and a phrase. */
#pragma once

#include "bot/model/subject.h"

/* Owns its strings. Those that do not apply are NULL. */
typedef struct
{
  gint64 id; /* higher for a later one */
  BugId bug;
  gboolean linked;
  char *job, *build; /* a run by name, since reading it again changes its id */
  char *cluster;
  char *phrase; /* as printed, so that it can be normalised afresh */
  char *test;   /* if set, the phrase must be a whole line of this test's failure */
  char *actor;
  gint64 time;

  /* Derived on loading. */
  BugId original;   /* @bug, or the bug that it has since become a duplicate of */
  char *normalised; /* @phrase */
  char *values;     /* in it, if it compares; otherwise NULL */
} Correction;

void correction_free (Correction *correction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Correction, correction_free)
