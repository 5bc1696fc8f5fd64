/* Log lines that only repeat what a run's test reports say. */
#pragma once

#include <glib.h>

typedef enum
{
  REPEAT_NONE,
  REPEAT_TOLERATED, /* a line of a flake's or an informing test's text */
  REPEAT_FAILURE,   /* a line of a hard failure's text */
  REPEAT_TEST_NAME,
} Repeat;

typedef struct Repeats Repeats;

/* @failures is an array of Failure. */
Repeats *repeats_new (GPtrArray *failures);
void repeats_free (Repeats *repeats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Repeats, repeats_free)

/* What @normalised is, or ends in: a test runner puts words of its own in front. */
Repeat repeats_find (const Repeats *repeats, const char *normalised);
