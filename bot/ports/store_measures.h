/* Tallies of runs, and people's answers to the impact questions. What is returned belongs to the caller.
 * Runs that finished after @now are not seen. */
#pragma once

#include "bot/model/failure.h"
#include "bot/model/subject.h"
#include "bot/model/tallies.h"
#include "bot/model/tested_runs.h"
#include "bot/ports/store.h"

/* Rises when a counted run is stored or removed, and when a person answers. While it, the links, the bugs and
 * the payloads stand still, only the passing of time changes an assessment. */
gboolean store_measure_revision (Store *store, gint64 *out_revision, GError **error);

/* The releases with counted runs; "" stands for runs that have none. */
GStrv store_tallied_releases (Store *store, GError **error);

/* In payload order. Payloads with no runs are steps too, from the first with runs on. */
Tallies *store_tallies (Store *store, const char *release, gint64 now, GError **error);

/* The counted runs of @release, with the tests that they ran. With @only_matched they are those of
 * store_tallies (), which stops before the first failure that awaits matching. */
TestedRuns *store_tested_runs (Store *store, const char *release, gint64 now, gboolean only_matched,
                               GError **error);

/* Arrays of CountedRun, over every release, by run: the runs of @subject; those of the bugs that @bug is
 * cloned from or to; and those in which @test failed. */
GArray *store_subject_counted_runs (Store *store, Subject subject, gint64 now, GError **error);
GArray *store_clone_counted_runs (Store *store, BugId bug, gint64 now, GError **error);
GArray *store_test_counted_runs (Store *store, TestId test, gint64 now, GError **error);

/* [{id, name, runs, cited}]: @limit tests that failed in @counted' runs, without flakes and wrappers.
 * `cited` counts the runs that are @subject's by that test's text. The most cited come first, then the most
 * frequent. */
json_object *store_common_tests (Store *store, Subject subject, GArray *counted, int limit, GError **error);

typedef struct
{
  gint64 origin; /* at or before @since */
  gint64 since;
  gint64 until;
  const char *job;     /* a glob, or NULL */
  const char *release; /* or NULL */
} DayFilter;

/* Visits the jobs' tallies, and then the tests'. Their days are whole days after the filter's origin. */
gboolean store_day_tallies (Store *store, const DayFilter *filter, void (*visit) (const DayTally *, gpointer),
                            gpointer data, GError **error);

/* {QUESTION: {text, who, time}} */
json_object *store_answers (Store *store, BugId bug, GError **error);

/* Replaces an earlier answer. A NULL @text removes it. */
gboolean store_answer_set (Store *store, BugId bug, const char *question, const char *text, const char *who,
                           gint64 time, GError **error);
