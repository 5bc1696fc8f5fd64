#include "bot/read/run_tests.h"

#include "bot/ports/reports.h"
#include "bot/read/clean.h"
#include "bot/read/excerpt.h"
#include "bot/read/wrappers.h"
#include "bot/util/text.h"

#include <string.h>

#define UNNAMED "(unnamed)"

/* Tests are known by a 64-bit hash, so that those that pass cost a few bytes each. */
G_STATIC_ASSERT (sizeof (gpointer) == sizeof (guint64));

struct RunTests
{
  const char *file;
  GHashTable *passed;
  GHashTable *failed; /* to its Failure */
  GPtrArray *failures;
  gsize text_bytes;
  gboolean overflowed;
};

RunTests *
run_tests_new (void)
{
  RunTests *tests = g_new0 (RunTests, 1);
  tests->passed = g_hash_table_new (NULL, NULL);
  tests->failed = g_hash_table_new (NULL, NULL);
  tests->failures = g_ptr_array_new_with_free_func ((GDestroyNotify)failure_free);
  return tests;
}

void
run_tests_free (RunTests *tests)
{
  g_hash_table_unref (tests->passed);
  g_hash_table_unref (tests->failed);
  g_ptr_array_unref (tests->failures);
  g_free (tests);
}

void
run_tests_set_file (RunTests *tests, const char *file)
{
  tests->file = file;
}

/* FNV-1a. Cases with no name cannot be told apart, so the pass of one excuses no failure. */
static gpointer
identify (const TestCase *test)
{
  const char *parts[] = { test->suite, test->class_name, test->name };
  guint64 hash = 14695981039346656037U + (*test->name == '\0' ? test->outcome : 0);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    for (gsize at = 0, length = strlen (parts[i]); at <= length; at++)
      hash = (hash ^ (guchar)parts[i][at]) * 1099511628211U;
  return GSIZE_TO_POINTER (hash);
}

static char *
tidy_name (const char *name)
{
  g_autofree char *redacted = clean_and_redact (name);
  g_autofree char *line = text_one_line (redacted);
  return text_shorten (line, TEST_MAX_NAME);
}

/* The name that people quote: a method with its class, but a sentence or a Go test alone. */
static char *
test_name (const TestCase *test)
{
  if (*test->name == '\0')
    return tidy_name (*test->class_name != '\0' ? test->class_name : UNNAMED);
  if (*test->class_name == '\0' || strpbrk (test->class_name, " /") != NULL || *test->name == '['
      || g_str_has_prefix (test->name, test->class_name))
    return tidy_name (test->name);

  g_autofree char *qualified = g_strconcat (test->class_name, ".", test->name, NULL);
  return tidy_name (qualified);
}

static char *
shorten (const char *text)
{
  g_autoptr (Excerpt) excerpt = excerpt_new (SHORT_FAILURE_TEXT);
  g_autoptr (GString) kept = g_string_new (NULL);
  excerpt_add (excerpt, text, strlen (text));
  excerpt_append_to (excerpt, kept);
  return g_utf8_make_valid (kept->str, kept->len);
}

/* A second attempt can fail in another way, so its text is kept too while there is room. */
static void
add_text (RunTests *tests, Failure *failure, const char *raw)
{
  gboolean is_full = tests->text_bytes > RUN_MAX_FAILURE_TEXT;
  if (*failure->text != '\0' && (is_full || strlen (failure->text) > REPORT_MAX_TEXT))
    return;

  g_autofree char *redacted = clean_and_redact (raw);
  g_autofree char *text = is_full ? shorten (redacted) : g_steal_pointer (&redacted);
  if (strstr (failure->text, text) != NULL)
    return;

  g_autofree char *earlier = failure->text;
  failure->text = g_strconcat (earlier, *earlier != '\0' ? "\n" : "", text, NULL);
  tests->text_bytes += strlen (text);
}

static Failure *
add_failure (RunTests *tests, const TestCase *test, gpointer identity)
{
  Failure *failure = g_new (Failure, 1);
  *failure = (Failure){
    .test = test_name (test),
    .suite = tidy_name (*test->suite != '\0' ? test->suite : test->class_name),
    .file = g_strdup (tests->file),
    .text = g_strdup (""),
    .duration = test->duration,
    .informing = test->informing,
    .flake = g_hash_table_contains (tests->passed, identity),
  };
  g_ptr_array_add (tests->failures, failure);
  g_hash_table_remove (tests->passed, identity);
  g_hash_table_insert (tests->failed, identity, failure);
  return failure;
}

void
run_tests_add (const TestCase *test, gpointer data)
{
  RunTests *tests = data;
  if (test->outcome == CASE_SKIPPED)
    return;

  gpointer identity = identify (test);
  Failure *failure = g_hash_table_lookup (tests->failed, identity);
  gboolean passed = test->outcome == CASE_PASSED;
  if (failure == NULL
      && (passed ? g_hash_table_size (tests->passed) >= RUN_MAX_TESTS
                 : tests->failures->len >= RUN_MAX_FAILURES))
    tests->overflowed = TRUE;
  else if (failure == NULL && passed)
    g_hash_table_add (tests->passed, identity);
  else
    {
      failure = failure ? failure : add_failure (tests, test, identity);
      failure->flake |= test->outcome != CASE_FAILED;
      if (!passed)
        add_text (tests, failure, test->text);
    }
}

GPtrArray *
run_tests_finish (RunTests *tests, const LogsConfig *config, Run *run)
{
  run->tests = g_hash_table_size (tests->passed) + tests->failures->len;
  run->partial |= tests->overflowed;
  if (tests->overflowed)
    run_add_problem (run, "cases were left out: the limits for a run are %d tests and %d failures",
                     RUN_MAX_TESTS, RUN_MAX_FAILURES);
  wrappers_mark (tests->failures, config);
  return tests->failures;
}
