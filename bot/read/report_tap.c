/* The Test Anything Protocol. What follows a result, up to the next one, says why it failed. */
#include "bot/read/report_formats.h"
#include "bot/util/error.h"

#include <string.h>

typedef struct
{
  TestCaseFunc func;
  gpointer data;
  TestCase test; /* open while it has a name */
  GString *text;
  gssize failed_depth; /* the indentation of the last failure, or of its parent; or -1 */
  gboolean in_yaml;
  gint64 results; /* of the top level */
  gint64 planned; /* -1 without a plan */
} Tap;

static void
close_test (Tap *tap)
{
  tap->test.text = tap->text->str;
  if (tap->test.name != NULL)
    tap->func (&tap->test, tap->data);
  tap->test.name = NULL;
  g_string_truncate (tap->text, 0);
}

/* @rest follows "ok" or "not ok". */
static void
open_test (Tap *tap, char *rest, gboolean is_ok, gssize depth)
{
  close_test (tap);
  tap->results += depth == 0;
  gboolean is_excused = FALSE;
  for (char *hash = rest; !is_excused && (hash = strchr (hash, '#')) != NULL; hash++)
    {
      const char *word = hash + 1 + strspn (hash + 1, " ");
      is_excused =
          hash[-1] != '\\'
          && (g_ascii_strncasecmp (word, "skip", 4) == 0 || g_ascii_strncasecmp (word, "todo", 4) == 0);
      if (is_excused || g_str_has_prefix (word, "time="))
        *hash = '\0';
    }

  gboolean is_parent = tap->failed_depth > depth;
  gboolean has_failed = !is_ok && !is_excused;
  if (has_failed || is_parent)
    tap->failed_depth = depth;
  if (has_failed && is_parent)
    return;

  char *name = rest + strspn (rest, " " G_CSET_DIGITS);
  name += strspn (name, "- ");
  CaseOutcome outcome = is_ok ? CASE_PASSED : CASE_FAILED;
  tap->test = (TestCase){ "", "", g_strstrip (*name != '\0' ? name : rest),
                          is_excused ? CASE_SKIPPED : outcome, .duration = DURATION_UNKNOWN };
}

static gboolean
starts_with_word (const char *line, const char *word)
{
  return g_str_has_prefix (line, word) && strchr (" \t", line[strlen (word)]) != NULL;
}

static void
read_line (Tap *tap, char *line)
{
  gssize depth = (gssize)strspn (line, " \t");
  char *words = g_strchomp (line + depth);
  if (g_str_equal (words, tap->in_yaml ? "..." : "---") && depth > 0)
    {
      tap->in_yaml = !tap->in_yaml;
      return;
    }

  tap->in_yaml &= depth > 0 || *words == '\0';
  if (!tap->in_yaml && (starts_with_word (words, "ok") || starts_with_word (words, "not ok")))
    open_test (tap, strchr (words, 'k') + 1, *words == 'o', depth);
  else if (!tap->in_yaml && (g_str_has_prefix (words, "1..") || g_str_has_prefix (words, "# Subtest")))
    {
      close_test (tap);
      if (depth == 0 && *words == '1')
        tap->planned =
            MAX (tap->planned, 0) + CLAMP (g_ascii_strtoll (words + strlen ("1.."), NULL, 10), 0, G_MAXINT);
    }
  else if (!tap->in_yaml && g_str_has_prefix (words, "Bail out!"))
    {
      close_test (tap);
      tap->func (&(TestCase){ "", "", "Bail out!", CASE_FAILED, words, DURATION_UNKNOWN }, tap->data);
    }
  else if (tap->test.name != NULL && tap->test.outcome == CASE_FAILED)
    g_string_append_printf (tap->text, "%s\n", words + strspn (words, "# "));
}

gboolean
tap_read (char *text, TestCaseFunc func, gpointer data, GError **error)
{
  g_autoptr (GString) reason = g_string_new (NULL);
  Tap tap = { func, data, .text = reason, .failed_depth = -1, .planned = -1 };
  for (char *line; (line = strsep (&text, "\n")) != NULL;)
    read_line (&tap, line);
  close_test (&tap);

  if (tap.planned < 0)
    return fail (error, "it has no plan such as 1..3, so it may be cut short");
  if (tap.planned != tap.results)
    return fail (error, "it plans %" G_GINT64_FORMAT " tests, but holds %" G_GINT64_FORMAT, tap.planned,
                 tap.results);
  return TRUE;
}
