/* Stems, and the bugs that only they bring forward. */
#include "bot/text/stems.h"
#include "tests/unit/tracker.h"

/* How many parts of @text have a stem that @other has. */
static guint
shared_stems (const char *text, const char *other)
{
  g_autoptr (GHashTable) stems = stems_of_texts ((char *[]){ (char *)other, NULL });
  const char *end = text + strlen (text);
  guint count = 0;
  for (WordPart part; word_part_next (&text, end, &part);)
    count += word_part_is_among (&part, stems);
  return count;
}

static void
test_spellings (void)
{
  g_assert_cmpuint (shared_stems ("resolve_pattern", "PatternResolver"), ==, 2);
  g_assert_cmpuint (shared_stems ("resolving the patterns", "resolve-pattern"), ==, 2);
  g_assert_cmpuint (shared_stems ("DNSServer2", "dns servers"), ==, 2);
}

static void
test_nothing_shared (void)
{
  g_assert_cmpuint (shared_stems ("reserve", "resolve"), ==, 0);
  g_assert_cmpuint (shared_stems ("", "resolve"), ==, 0);
}

/* Which comes first of two bugs that share equally little with the failure, if the nearest has @summary. */
static BugId
runner_up_beside (const char *summary)
{
  const Report reports[] = {
    { 1, summary, "```\nerror: ledger compaction failed: checksum predates rotation\n```" },
    { 2, "Sharded tenants wobble", "```\nerror: ledger stalled\n```" },
    { 3, "Mirrored volumes wobble", "```\nerror: ledger stalled\n```" },
  };
  g_autoptr (TestTracker) tracker = tracker_new (reports, G_N_ELEMENTS (reports), NULL, NULL);
  MatchQuery query = { .text = "error: ledger compaction failed: checksum predates rotation",
                       .lists_faint = TRUE };
  g_autoptr (Match) match = tracker_match (tracker, &query);
  g_assert_cmpint (match_candidate (match, 0)->bug, ==, 1);
  return match_candidate (match, 1)->bug;
}

static void
test_topic (void)
{
  g_assert_cmpint (runner_up_beside ("Sharding breaks a tenant"), ==, 2);
  g_assert_cmpint (runner_up_beside ("Mirroring breaks a volume"), ==, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stems/spellings", test_spellings);
  g_test_add_func ("/stems/nothing-shared", test_nothing_shared);
  g_test_add_func ("/stems/topic", test_topic);
  return g_test_run ();
}
