/* A symptom is a distinct failure or unusual log line. An occurrence is a symptom in one run. */
#pragma once

#include "bot/model/failure.h"
#include "bot/model/link.h"
#include "bot/text/digest.h"

/* Owns its members. */
typedef struct
{
  SymptomId id;
  gboolean is_failure; /* and not just a line of a log */
  char *test;          /* NULL for a line, and for a failure outside any test */
  char *sample;        /* the whole text, as the first run printed it */

  /* From reading that: */
  char *headline;     /* its cause, normalised; empty when it has none */
  LineHash main_line; /* of that */
  gint64 main_number; /* which line that is, from 1; or 0 */
  LineHash root;      /* of the cause that the headline ends in; 0 for a line that reports no fault */
  LineHash rival;     /* likewise of the best other fault in the text that is unlike it, or 0 */
  LineHash values;    /* of the cause with its values */
  LineHash test_key;
  GArray *keys;   /* guint32: groups of terms, of which a bug that may link it has much; each ends with 0 */
  gboolean vague; /* it says little more than that something failed */

  char *cluster; /* where it goes while no bug explains it, before any merge; NULL until it has needed one */
  gboolean per_job; /* its bug depends on the run's job or release */
} Symptom;

void symptom_free (Symptom *symptom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Symptom, symptom_free)

/* Owns its strings. */
typedef struct
{
  Symptom symptom;   /* read from the store, it has no keys */
  FailureId failure; /* 0 for what a log shows */
  BugId bug;         /* that it links the run to */

  gboolean console; /* from the log in which the job reports its own failures */
  gboolean aside;   /* a line that links nothing: part of a failure or of a test's output, or maybe no news */
  char *file;

  /* For what a log shows. */
  gint64 line; /* the first */
  gint64 time;
  int repeats;
  char *text;
} Occurrence;

void occurrence_free (Occurrence *occurrence);
