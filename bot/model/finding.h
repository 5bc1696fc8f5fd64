/* A symptom is a distinct masked failure text or unusual log line. A finding is a symptom in one run. */
#pragma once

#include "bot/model/failure.h"
#include "bot/model/link.h"

/* The hash of a masked line. Never 0. */
typedef gint64 LineHash;

/* Owns its strings. */
typedef struct
{
  SymptomId id;       /* for a log line, its LineHash */
  char *test;         /* NULL for a log line */
  char *sample;       /* the whole text, as the first run printed it */
  char *headline;     /* the line that says most, masked; empty when there is none */
  LineHash main_line; /* that whole line */
  gint64 main_number; /* which line that is, from 1; or 0 */
  LineHash root;      /* of the cause that the headline ends in; 0 for a log line that reports no fault */
  char *cluster;      /* where it goes while no bug explains it; NULL until it has needed one */
  gboolean vague;     /* its text says no more than that the test failed */
  gboolean per_job;   /* its bug depends on the run's job or release */
} Symptom;

void symptom_free (Symptom *symptom);

/* Owns its strings. */
typedef struct
{
  Symptom symptom;   /* read from the store, it has no sample */
  FailureId failure; /* 0 for a log line */
  TestId test_id;
  BugId bug; /* that it links the run to */

  gboolean console; /* from the log in which the job reports its own failures */
  char *file;

  /* For a log line. */
  gint64 line;
  gint64 time;
  int repeats;
  char *text;
} Finding;

void finding_free (Finding *finding);
