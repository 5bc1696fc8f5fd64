/* Merges the cases of all of a run's reports into its failures. */
#pragma once

#include "bot/config/logs.h"
#include "bot/model/run_part.h"
#include "bot/model/test_case.h"
#include "bot/model/test_results.h"

#define RUN_MAX_TESTS 1000000
#define RUN_MAX_FAILURES 20000
#define RUN_MAX_FAILURE_TEXT ((gsize)8 << 20) /* past this, each failure keeps only the next */
#define SHORT_FAILURE_TEXT 512

typedef struct RunTests RunTests;

/* @run is told which limits were reached, and how many tests ran. */
RunTests *run_tests_new (const LogsConfig *config, Run *run);
void run_tests_free (RunTests *tests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunTests, run_tests_free)

/* Names the report that the next cases come from. @file must outlast them. Unless @part is NULL, they are
 * recorded in its cases, redacted, and it is told of the limits too. */
void run_tests_set_file (RunTests *tests, const char *file, RunPart *part);

/* A TestCaseFunc, whose data is a RunTests. */
void run_tests_add (const TestCase *test, gpointer data);

/* Adds the cases of a @record as those of @file. */
void run_tests_replay (RunTests *tests, const char *file, const GByteArray *record);

/* Whether every test in the record @earlier is in @later too. */
gboolean run_tests_cover (const GByteArray *later, const GByteArray *earlier);

/* Gives the cases of @record whose key has a failure there. Of the others only the keys matter, in any order:
 * they go to @passes, an array of guint64. Adding those to the result gives a record that replays alike. */
GByteArray *run_tests_part_passes (const GByteArray *record, GArray *passes);
void run_tests_append_pass (GByteArray *record, guint64 key);

/* Marks flakes and wrappers, and lends the array of Failure. @has_result says that the run's result is known
 * without its reports. */
GPtrArray *run_tests_finish (RunTests *tests, gboolean has_result);

/* Gives up the passes and skips that were added; a record has none to replay. Call it last. */
QuietCases *run_tests_steal_quiet (RunTests *tests);
