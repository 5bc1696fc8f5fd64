/* One result of one test, as a report gives it. */
#pragma once

#include "bot/model/failure.h"

typedef enum
{
  CASE_PASSED,
  CASE_FAILED,
  CASE_SKIPPED,
  CASE_FLAKED, /* failed, then passed when the test runner tried again */
} CaseOutcome;

/* The strings are borrowed and never NULL. They may still hold colour codes and secrets. */
typedef struct
{
  const char *suite;
  const char *class_name;
  const char *name;
  CaseOutcome outcome;
  const char *text; /* why it failed */
  double duration;  /* seconds, or DURATION_UNKNOWN */
  gboolean informing;
  guint group; /* the same for the cases of one suite element of a report; 0 for a case that stands alone */
} TestCase;

typedef void (*TestCaseFunc) (const TestCase *test, gpointer data);
