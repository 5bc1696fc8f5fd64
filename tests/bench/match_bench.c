/* Masking beside PCRE2 substitutions, and the matcher at 1,000 and 10,000 bugs. One thread, CPU time. */
#include "bot/match/matcher.h"
#include "bot/read/mask.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

#define VOCABULARY 50000
#define LINES_PER_BUG 30
#define N_LINES 100000
#define QUOTED_EVERY 100
#define MAX_SLOWDOWN 5.0 /* of one decision, at ten times the bugs */

static double
cpu_seconds (void)
{
  return (double)clock () / CLOCKS_PER_SEC;
}

/* Words follow Zipf's law, as those of real logs do. */
static void
append_line (GString *text, guint32 seed)
{
  guint64 state = seed;
  g_string_append_printf (
      text,
      "Sep 01 12:00:05.%06u ip-10-0-1-%u kubelet[%u]: E0901 12:00:05.1 1 sync.go:19] pod web-x7k2p failed:",
      seed % 999983, seed % 251, seed % 9973);
  for (guint i = 0; i < 10; i++)
    {
      state = (state ^ state >> 29) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + 1;
      g_string_append_c (text, ' ');
      for (guint rank = pow (VOCABULARY, (double)(state >> 40) / (1 << 24)); rank > 0; rank /= 50)
        g_string_append_c (g_string_append_c (text, "gklmnprstv"[rank % 10]), "aeiou"[rank % 50 / 10]);
    }
  g_string_append_printf (text, " from 10.128.0.%u:8443 after %ums", seed % 241, seed % 997);
}

static void
bench_masking (void)
{
  g_autoptr (GRegex) values = g_regex_new (
      "\\d\\d:\\d\\d:\\d\\d[.\\d]*|(\\d+\\.){3}\\d+|[0-9a-f]{7,}|-[b-df-hj-np-tv-xz2-9]{5}\\b|\\d+",
      G_REGEX_OPTIMIZE, 0, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  double megabytes = 0;
  for (guint i = 0; i < N_LINES; i++)
    {
      GString *line = g_string_new (NULL);
      append_line (line, i);
      megabytes += line->len / 1e6;
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }

  g_autoptr (GString) masked = g_string_new (NULL);
  double start = cpu_seconds ();
  for (guint i = 0; i < N_LINES; i++)
    mask_line (lines->pdata[i], -1, masked);
  double middle = cpu_seconds ();
  for (guint i = 0; i < N_LINES; i++)
    g_free (g_regex_replace_literal (values, lines->pdata[i], -1, 0, "<n>", 0, NULL));
  printf ("masking: %.0f MB/s; one PCRE2 substitution through GRegex: %.0f MB/s\n",
          megabytes / (middle - start), megabytes / (cpu_seconds () - middle));
}

static Family *
family_numbered (guint number)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < LINES_PER_BUG; i++)
    {
      append_line (text, number * LINES_PER_BUG + i);
      g_string_append_c (text, '\n');
    }
  g_autoptr (Bug) bug = bug_new_inaccessible (number + 1);
  bug_add_comment (bug, &(BugComment){ .text = text->str });
  g_autoptr (GPtrArray) members = g_ptr_array_new ();
  g_ptr_array_add (members, bug);
  return family_new (members, 0);
}

/* Gives the seconds that one decision takes. */
static double
bench_matcher (guint n_bugs)
{
  double start = cpu_seconds ();
  GPtrArray *families = g_ptr_array_new_with_free_func ((GDestroyNotify)family_free);
  for (guint i = 0; i < n_bugs; i++)
    g_ptr_array_add (families, family_numbered (i));
  g_autoptr (Matcher) matcher = matcher_new (families, 0.75, NULL);
  double built = cpu_seconds ();

  guint right = 0, wrong = 0;
  for (guint i = 0; i < N_LINES; i++)
    {
      gboolean is_quoted = i % QUOTED_EVERY == 0;
      guint bug = i / QUOTED_EVERY % n_bugs;
      g_autoptr (GString) line = g_string_new (NULL);
      append_line (line, is_quoted ? bug * LINES_PER_BUG : G_MAXINT32 - i);
      g_autoptr (Match) match = matcher_decide (matcher, &(MatchQuery){ .text = line->str });
      if (match->outcome == MATCH_LINKED)
        *(is_quoted && match_candidate (match, 0)->bug == bug + 1 ? &right : &wrong) += 1;
    }
  double each = (cpu_seconds () - built) / N_LINES;
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  printf ("%5u bugs: built in %.2f s, %.0f us a line, peak %ld MB; %u of %u quoted lines linked, %u wrong "
          "links\n",
          n_bugs, built - start, each * 1e6, usage.ru_maxrss / 1024, right, N_LINES / QUOTED_EVERY, wrong);
  return each;
}

int
main (void)
{
  bench_masking ();
  double small = bench_matcher (1000);
  double slowdown = bench_matcher (10000) / small;
  printf ("ten times the bugs: %.1f times as long a line (target: at most %.0f)\n", slowdown, MAX_SLOWDOWN);
  return slowdown > MAX_SLOWDOWN;
}
