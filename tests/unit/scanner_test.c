#include "bot/search/scanner.h"
#include "bot/util/error.h"

#include <string.h>

static Pattern *
regex (const char *source)
{
  g_autoptr (GError) error = NULL;
  Pattern *pattern = pattern_new (source, PATTERN_REGEX, &error);
  g_assert_no_error (error);
  return pattern;
}

static Scanner *
scanner_of (const char *const *sources)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  for (; *sources != NULL; sources++)
    g_ptr_array_add (patterns, regex (*sources));
  return scanner_new (patterns, NULL);
}

static gboolean
note_hit (const ScanHit *hit, gpointer notes)
{
  g_string_append_printf (notes, "%u=%.*s;", hit->pattern, (int)hit->length, hit->line);
  return TRUE;
}

static void
assert_hits (Scanner *scanner, const char *text, const char *expected)
{
  g_autoptr (GString) notes = g_string_new (NULL);
  g_assert_true (scanner_scan (scanner, text, strlen (text), note_hit, notes));
  g_assert_cmpstr (notes->str, ==, expected);
}

static void
test_literals (void)
{
  static const char *const cases[][2] = {
    { "Cannot evict pod", "Cannot evict pod" },
    { "dial tcp \\S+: i/o timeout", ": i/o timeout & dial tcp " },
    { "colou?r", "colour|color" },
    { "(read|write) failed", "read failed|write failed" },
    { "panic: .*|fatal \\d+ errors", "panic: | errors" },
    { "(retry)* done", " done" },
    { "(retry)+x", "retry & x" },
    { "\\Qa.b\\E+", "a. & b" },
    { "(?<!not )ready\\b", "ready" },
    { "[]a-z]+ \\[sig\\]", " [sig]" },
    { "(?i)caf\xc3\xa9 open", " open & caf" },
    { "timeout|\\d+", "" },
    { "(?x) a b c", "" },
    { "done(*ACCEPT)never", "" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Pattern) pattern = regex (cases[i][0]);
      g_autoptr (GString) found = g_string_new (NULL);
      for (guint clause = 0; clause < pattern_literals (pattern)->len; clause++)
        {
          g_autofree char *literals = g_strjoinv ("|", pattern_literals (pattern)->pdata[clause]);
          g_string_append_printf (found, "%s%s", clause > 0 ? " & " : "", literals);
        }
      g_assert_cmpstr (found->str, ==, cases[i][1]);
    }
}

static void
test_flags (void)
{
  static const struct
  {
    const char *source;
    const char *line;
    PatternFlags flags;
    PatternResult result;
  } cases[] = {
    { "timed out", "Timed Out", PATTERN_SMART_CASE, PATTERN_MATCH },
    { "Timed out", "timed out", PATTERN_SMART_CASE, PATTERN_NO_MATCH },
    { "timed\\W\\S+", "TIMED OUT", PATTERN_SMART_CASE, PATTERN_MATCH },
    { "\\p{Nd}\\x2Fs", "5/S", PATTERN_SMART_CASE, PATTERN_MATCH },
    { "[A-C]x", "aX", PATTERN_SMART_CASE, PATTERN_NO_MATCH },
    { "\xc3\xa9", "\xc3\x89", PATTERN_SMART_CASE, PATTERN_MATCH },
    { "\xc3\x89", "\xc3\xa9", PATTERN_SMART_CASE, PATTERN_NO_MATCH },
    { "^a.b$",
      "a\xc3\xa9"
      "b",
      PATTERN_REGEX, PATTERN_MATCH },
    { "timed out", "\xff timed out", PATTERN_REGEX, PATTERN_MATCH },
    { "[sig-network] pods", "[sig-network] pods", PATTERN_LITERAL, PATTERN_MATCH },
    { "[sig-network] pods", "host pods", PATTERN_LITERAL, PATTERN_NO_MATCH },
    { "[sig-network] pods", "host pods", PATTERN_REGEX, PATTERN_MATCH },
    { "C:\\E(", "c:\\e(", PATTERN_LITERAL | PATTERN_IGNORE_CASE, PATTERN_MATCH },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i].source);
      g_autoptr (Pattern) pattern = pattern_new (cases[i].source, cases[i].flags, NULL);
      g_assert_cmpint (pattern_match (pattern, cases[i].line, -1), ==, cases[i].result);
    }
}

static void
test_refusals (void)
{
  g_autofree char *too_long = g_strnfill (PATTERN_MAX_LENGTH + 1, 'a');
  const char *const cases[][2] = {
    { "", "empty" },
    { "a(b", "missing closing parenthesis at offset 3" },
    { "a\nb", "several lines" },
    { "\xff", "UTF-8" },
    { too_long, "limit" },
    { "a\\", "at end of pattern" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (pattern_new (cases[i][0], PATTERN_SMART_CASE, &error));
      g_assert_error (error, REGBOT_ERROR, ERROR_USAGE);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

static void
test_each_group_reports_a_line_once (void)
{
  g_autoptr (Scanner) scanner = scanner_of ((const char *[]){ "evict$", "^\\d+$", "^$", NULL });
  assert_hits (scanner, "evict evict\r\n12\r\n\nevicted\n345", "0=evict evict;1=12;1=345;2=;");
  assert_hits (scanner, "", "");
  scanner_mute (scanner, 0);
  assert_hits (scanner, "evict\n7\n", "1=7;");
  scanner_reset (scanner);
  assert_hits (scanner, "evict", "0=evict;");
}

static void
test_runaway_spares_the_others (void)
{
  g_autoptr (Scanner) scanner = scanner_of ((const char *[]){ "^(\\w+\\s?)+\\1\\d$", "words", NULL });
  assert_hits (scanner, "many many many many many many many many many many many many many words x1\n",
               "1=many many many many many many many many many many many many many words x1;");
  g_assert_true (scanner_ran_away (scanner, 0));
  g_assert_false (scanner_ran_away (scanner, 1));
}

/* PCRE2's own match limit does not notice the first of these. */
static void
test_long_lines (void)
{
  g_autofree char *letters = g_strnfill (1 << 20, 'a');
  g_autofree char *line = g_strconcat (letters, " 1 done", NULL);
  g_autoptr (Pattern) quadratic = regex ("a(?=a*\\d)");
  g_assert_cmpint (pattern_match (quadratic, line, -1), ==, PATTERN_RUNAWAY);
  g_autoptr (Pattern) linear = regex ("\\d.*done$");
  g_assert_cmpint (pattern_match (linear, line, -1), ==, PATTERN_MATCH);
  g_assert_cmpuint (pattern_match_start (linear), ==, (1 << 20) + 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pattern/literals", test_literals);
  g_test_add_func ("/pattern/flags", test_flags);
  g_test_add_func ("/pattern/refusals", test_refusals);
  g_test_add_func ("/pattern/long-lines", test_long_lines);
  g_test_add_func ("/scanner/each-group-reports-a-line-once", test_each_group_reports_a_line_once);
  g_test_add_func ("/scanner/runaway-spares-the-others", test_runaway_spares_the_others);
  return g_test_run ();
}
