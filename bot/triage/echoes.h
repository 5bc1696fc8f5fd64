/* Log lines that only repeat what a run's test reports say. */
#pragma once

#include <glib.h>

typedef enum
{
  ECHO_NONE,
  ECHO_TOLERATED, /* a line of a flake's or an informing test's text */
  ECHO_FAILURE,   /* a line of a hard failure's text */
  ECHO_TEST_NAME,
} Echo;

typedef struct Echoes Echoes;

/* @failures is an array of Failure. */
Echoes *echoes_new (GPtrArray *failures);
void echoes_free (Echoes *echoes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Echoes, echoes_free)

/* What @masked is, or ends in: a test runner puts words of its own in front. */
Echo echoes_find (const Echoes *echoes, const char *masked);
