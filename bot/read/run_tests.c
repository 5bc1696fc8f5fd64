#include "bot/read/run_tests.h"

#include "bot/ports/reports.h"
#include "bot/read/clean.h"
#include "bot/read/excerpt.h"
#include "bot/read/flakes.h"
#include "bot/read/quiet_cases.h"
#include "bot/read/test_identity.h"
#include "bot/read/wrappers.h"
#include "bot/util/glob.h"

#include <string.h>

/* The cases of one name in one suite and class may be attempts at one thing. They share a 64-bit key. */
G_STATIC_ASSERT (sizeof (gpointer) == sizeof (guint64));

/* A case as it is recorded, and so stored. Its three strings follow it, and are empty for a pass. */
typedef struct
{
  guint64 key;
  double duration;
  guint32 group;
  guint8 outcome;
  guint8 informing;
  guint8 has_class;
  guint8 producer;
} Case;

enum
{
  BY_ANY,
  BY_GO,
  BY_ANY_ORDER, /* see Attempts.in_any_order */
};

typedef struct
{
  const char *test;
  const char *suite;
  const char *text;
} CaseWords;

/* A test that has only passed so far. It is kept in a pointer. */
typedef union
{
  gpointer packed;
  struct
  {
    guint32 place; /* never 0 */
    guint16 count;
    guint16 in_retry;
  };
} Passes;

typedef struct
{
  Failure *failure;
  guint32 place; /* of its first case */
  Attempts attempts;
} FailedTest;

struct RunTests
{
  const LogsConfig *config;
  Run *run;
  const char *file;
  gboolean is_retry;
  RunPart *part;
  const char *last_limit; /* that this file has reached */
  guint32 group;
  guint32 place;
  GHashTable *passed; /* to Passes */
  GHashTable *failed; /* to FailedTest */
  GPtrArray *failures;
  gsize text_bytes;
  QuietCases *quiet;
};

RunTests *
run_tests_new (const LogsConfig *config, Run *run)
{
  RunTests *tests = g_new0 (RunTests, 1);
  tests->config = config;
  tests->run = run;
  tests->passed = g_hash_table_new (NULL, NULL);
  tests->failed = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  tests->failures = g_ptr_array_new_with_free_func ((GDestroyNotify)failure_free);
  tests->quiet = quiet_cases_new ();
  return tests;
}

void
run_tests_free (RunTests *tests)
{
  g_hash_table_unref (tests->passed);
  g_hash_table_unref (tests->failed);
  g_ptr_array_unref (tests->failures);
  quiet_cases_free (tests->quiet);
  g_free (tests);
}

void
run_tests_set_file (RunTests *tests, const char *file, RunPart *part)
{
  static char *const retries[] = { "*[Rr]etry*", "*[Rr]etries*", "*[Rr]erun*", "*[Aa]ttempt*", NULL };
  tests->file = file;
  tests->is_retry = glob_find (retries, file) >= 0;
  tests->part = part;
  tests->last_limit = NULL;
  tests->group = 0;
  if (part != NULL && part->cases == NULL)
    part->cases = g_byte_array_new ();
}

static void
note_limit (RunTests *tests, const char *problem)
{
  if (problem == tests->last_limit)
    return;
  tests->last_limit = problem;
  run_add_problem (tests->run, "%s: %s", tests->file, problem);
  if (tests->part != NULL)
    run_part_add_problem (tests->part, problem);
}

/* A second attempt can fail in another way, so its text is kept too while there is room. Gives what was kept.
 */
static char *
add_text (RunTests *tests, Failure *failure, const char *whole)
{
  gboolean is_full = tests->text_bytes > RUN_MAX_FAILURE_TEXT;
  if (strstr (failure->text, whole) != NULL)
    return is_full ? excerpt_of (whole, SHORT_FAILURE_TEXT) : g_strdup (whole);

  gboolean is_dropped = *failure->text != '\0' && (is_full || strlen (failure->text) > REPORT_MAX_TEXT);
  if (is_full && (is_dropped || strlen (whole) > SHORT_FAILURE_TEXT))
    note_limit (tests, "failures were cut to 512 bytes: the limit for a run's failure text is 8 MiB");
  else if (is_dropped || strstr (whole, EXCERPT_MARK_END) != NULL)
    note_limit (tests, "a failure's text was cut: the limit is 64 KiB");
  if (is_dropped)
    return g_strdup ("");

  char *text = is_full ? excerpt_of (whole, SHORT_FAILURE_TEXT) : g_strdup (whole);
  g_autofree char *earlier = failure->text;
  failure->text = g_strconcat (earlier, *earlier != '\0' ? "\n" : "", text, NULL);
  tests->text_bytes += strlen (text);
  return text;
}

static FailedTest *
add_failure (RunTests *tests, const Case *result, const CaseWords *words)
{
  gpointer key = GSIZE_TO_POINTER (result->key);
  Passes passes = { g_hash_table_lookup (tests->passed, key) };
  FailedTest *failed = g_new (FailedTest, 1);
  *failed = (FailedTest){
    .failure = g_new (Failure, 1),
    .place = passes.count > 0 ? passes.place : tests->place,
    .attempts = { .passes = passes.count,
                  .passed_in_retry = passes.in_retry,
                  .has_class = result->has_class,
                  .is_go = result->producer == BY_GO,
                  .in_any_order = result->producer == BY_ANY_ORDER },
  };
  *failed->failure = (Failure){
    .test = g_strdup (words->test),
    .suite = g_strdup (words->suite),
    .file = g_strdup (tests->file),
    .text = g_strdup (""),
    .duration = result->duration,
    .informing = result->informing,
  };
  g_ptr_array_add (tests->failures, failed->failure);
  g_hash_table_remove (tests->passed, key);
  g_hash_table_insert (tests->failed, key, failed);
  return failed;
}

static void
add_pass (RunTests *tests, gpointer key)
{
  Passes passes = { g_hash_table_lookup (tests->passed, key) };
  passes.place = tests->place;
  passes.count = MIN (passes.count + 1, G_MAXUINT16);
  passes.in_retry = tests->is_retry;
  g_hash_table_insert (tests->passed, key, passes.packed);
}

static void
add_attempt (const RunTests *tests, FailedTest *failed, const Case *result)
{
  Attempts *attempts = &failed->attempts;
  attempts->ends_in_pass = result->outcome != CASE_FAILED;
  attempts->passes += attempts->ends_in_pass;
  attempts->has_failed |= !attempts->ends_in_pass;
  attempts->passed_in_retry |= attempts->ends_in_pass && tests->is_retry;
  attempts->is_scattered |= failed->place != tests->place;
  failed->failure->informing &= attempts->ends_in_pass || result->informing;
}

static void
append_record (GByteArray *record, const Case *result, const CaseWords *words)
{
  const char *strings[] = { words->test, words->suite, words->text };
  g_byte_array_append (record, (const guint8 *)result, sizeof *result);
  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    g_byte_array_append (record, (const guint8 *)strings[i], strlen (strings[i]) + 1);
}

/* Reads the case at @offset and moves past it. FALSE at the end. */
static gboolean
next_record (const GByteArray *record, gsize *offset, Case *out_result, CaseWords *out_words)
{
  if (record->len - *offset < sizeof *out_result)
    return FALSE;
  memcpy (out_result, record->data + *offset, sizeof *out_result);
  *offset += sizeof *out_result;

  const char **strings[] = { &out_words->test, &out_words->suite, &out_words->text };
  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    {
      if (memchr (record->data + *offset, '\0', record->len - *offset) == NULL)
        return FALSE;
      *strings[i] = (const char *)record->data + *offset;
      *offset += strlen (*strings[i]) + 1;
    }
  return TRUE;
}

static void
add_case (RunTests *tests, const Case *result, CaseWords words)
{
  tests->place += result->group == 0 || result->group != tests->group;
  tests->group = result->group;

  gpointer key = GSIZE_TO_POINTER (result->key);
  FailedTest *failed = g_hash_table_lookup (tests->failed, key);
  gboolean passed = result->outcome == CASE_PASSED;
  if (failed == NULL
      && (passed ? g_hash_table_size (tests->passed) >= RUN_MAX_TESTS
                 : tests->failures->len >= RUN_MAX_FAILURES))
    {
      tests->run->partial = TRUE;
      if (tests->part != NULL)
        tests->part->partial = TRUE;
      note_limit (tests, "cases were left out: the limits for a run are 1,000,000 tests and 20,000 failures");
      return;
    }

  if (failed == NULL && !passed)
    failed = add_failure (tests, result, &words);
  if (failed != NULL)
    add_attempt (tests, failed, result);
  else
    add_pass (tests, key);

  g_autofree char *kept = passed ? NULL : add_text (tests, failed->failure, words.text);
  words.text = kept ? kept : "";
  if (tests->part != NULL)
    append_record (tests->part->cases, result, &words);
}

/* FNV-1a. Cases with no name cannot be told apart, so the pass of one excuses no failure. */
static guint64
key_of (const TestCase *test)
{
  const char *parts[] = { test->suite, test->class_name, test->name };
  guint64 hash = 14695981039346656037U + (*test->name == '\0' ? test->outcome : 0);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    for (gsize at = 0, length = strlen (parts[i]); at <= length; at++)
      hash = (hash ^ (guchar)parts[i][at]) * 1099511628211U;
  return hash;
}

static char *
tidy_name (RunTests *tests, const char *name)
{
  gboolean is_cut = FALSE;
  char *tidy = test_identity_tidy (name, &is_cut);
  if (is_cut)
    note_limit (tests, "a test's name was cut: the limit is 1,000 characters");
  return tidy;
}

static guint8
producer_of (const LogsConfig *config, const TestCase *test, const char *file)
{
  gboolean lacks_class = *test->class_name == '\0' && test->group != 0;
  if (glob_find (config->flake_suites, test->suite) >= 0
      || (lacks_class
          && (glob_find (config->flake_names, test->name) >= 0
              || glob_find (config->flake_reports, file) >= 0)))
    return BY_ANY_ORDER;
  return g_str_has_prefix (test->name, "Test") && strchr (test->class_name, '/') != NULL ? BY_GO : BY_ANY;
}

void
run_tests_add (const TestCase *test, gpointer data)
{
  RunTests *tests = data;
  Case result = { key_of (test), .group = test->group, .outcome = test->outcome };
  if (test->outcome == CASE_PASSED)
    add_case (tests, &result, (CaseWords){ "", "", "" });
  if (test->outcome == CASE_PASSED || test->outcome == CASE_SKIPPED)
    {
      quiet_cases_add (tests->quiet, test, result.key);
      return;
    }

  result.duration = test->duration;
  result.informing = test->informing;
  result.has_class = *test->class_name != '\0';
  result.producer = producer_of (tests->config, test, tests->file);
  g_autoptr (GString) raw_name = g_string_new (NULL);
  test_identity_append (test, raw_name);
  g_autofree char *name = tidy_name (tests, raw_name->str);
  g_autofree char *suite = tidy_name (tests, *test->suite != '\0' ? test->suite : test->class_name);
  g_autofree char *text = clean_and_redact (test->text);
  add_case (tests, &result, (CaseWords){ name, suite, text });
}

void
run_tests_replay (RunTests *tests, const char *file, const GByteArray *record)
{
  Case result;
  CaseWords words;
  run_tests_set_file (tests, file, NULL);
  for (gsize offset = 0; next_record (record, &offset, &result, &words);)
    add_case (tests, &result, words);
}

gboolean
run_tests_cover (const GByteArray *later, const GByteArray *earlier)
{
  Case result;
  CaseWords words;
  g_autoptr (GHashTable) missing = g_hash_table_new (NULL, NULL);
  for (gsize offset = 0; next_record (earlier, &offset, &result, &words);)
    g_hash_table_add (missing, GSIZE_TO_POINTER (result.key));
  for (gsize offset = 0; next_record (later, &offset, &result, &words);)
    g_hash_table_remove (missing, GSIZE_TO_POINTER (result.key));
  return g_hash_table_size (missing) == 0;
}

GByteArray *
run_tests_part_passes (const GByteArray *record, GArray *passes)
{
  Case result;
  CaseWords words;
  g_autoptr (GHashTable) failed = g_hash_table_new (NULL, NULL);
  for (gsize offset = 0; next_record (record, &offset, &result, &words);)
    if (result.outcome != CASE_PASSED)
      g_hash_table_add (failed, GSIZE_TO_POINTER (result.key));

  /* Each place becomes a group, so that two stay apart without the cases between them. */
  GByteArray *rest = g_byte_array_new ();
  guint32 place = 0, group = 0;
  for (gsize offset = 0; next_record (record, &offset, &result, &words);)
    {
      place += result.group == 0 || result.group != group;
      group = result.group;
      result.group = place;
      if (g_hash_table_contains (failed, GSIZE_TO_POINTER (result.key)))
        append_record (rest, &result, &words);
      else
        g_array_append_val (passes, result.key);
    }
  return rest;
}

void
run_tests_append_pass (GByteArray *record, guint64 key)
{
  append_record (record, &(Case){ key, .outcome = CASE_PASSED }, &(CaseWords){ "", "", "" });
}

/* Returns whether a reason for the run to fail is left. */
static gboolean
mark_flakes (RunTests *tests, FlakeChance least)
{
  gboolean is_explained = FALSE;
  GHashTableIter each;
  g_hash_table_iter_init (&each, tests->failed);
  for (gpointer value; g_hash_table_iter_next (&each, NULL, &value);)
    {
      FailedTest *failed = value;
      failed->failure->flake = flake_chance (&failed->attempts) >= least;
      is_explained |= failure_is_hard (failed->failure);
    }
  return is_explained;
}

GPtrArray *
run_tests_finish (RunTests *tests, gboolean has_result)
{
  Run *run = tests->run;
  run->tests = g_hash_table_size (tests->passed) + tests->failures->len;
  gboolean is_explained =
      mark_flakes (tests, has_result && run->result == RUN_SUCCESS ? FLAKE_DOUBTFUL : FLAKE_LIKELY);
  if (has_result && run->result == RUN_FAILURE && !is_explained)
    mark_flakes (tests, FLAKE_YES);
  wrappers_mark (tests->failures, tests->config);
  return tests->failures;
}

QuietCases *
run_tests_steal_quiet (RunTests *tests)
{
  return g_steal_pointer (&tests->quiet);
}
