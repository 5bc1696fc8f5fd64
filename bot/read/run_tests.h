/* Merges the cases of all of a run's reports into its failures. */
#pragma once

#include "bot/config/logs.h"
#include "bot/model/test_case.h"

#define RUN_MAX_TESTS 1000000
#define RUN_MAX_FAILURES 20000
#define RUN_MAX_FAILURE_TEXT ((gsize)8 << 20) /* past this, each failure keeps only the next */
#define SHORT_FAILURE_TEXT 512
#define TEST_MAX_NAME 1000 /* characters */

typedef struct RunTests RunTests;

RunTests *run_tests_new (void);
void run_tests_free (RunTests *tests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunTests, run_tests_free)

/* Names the report that the next cases come from. @file must outlast them. */
void run_tests_set_file (RunTests *tests, const char *file);

/* A TestCaseFunc, whose data is a RunTests. */
void run_tests_add (const TestCase *test, gpointer data);

/* Marks flakes and wrappers, tells @run how many tests ran and which limits were reached, and lends the
 * array of Failure. */
GPtrArray *run_tests_finish (RunTests *tests, const LogsConfig *config, Run *run);
