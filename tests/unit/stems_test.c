/* Stems, and the bugs that only they bring forward. */
#include "bot/match/matcher.h"
#include "bot/match/stems.h"

static GArray *
stems_of (const char *text)
{
  g_autoptr (GArray) words = words_split (text);
  GArray *stems = g_array_new (FALSE, FALSE, sizeof (Stem));
  stems_add (stems, text, words, 1);
  return stems;
}

/* In a tracker whose only bug is @bug. */
static double
cosine_of (const char *failure, const char *bug)
{
  g_autoptr (GArray) own = stems_of (failure);
  g_autoptr (GArray) other = stems_of (bug);
  TermIndex *index = term_index_new ();
  for (guint i = 0; i < other->len; i++)
    term_index_add (index, 0, g_array_index (other, Stem, i).term);
  term_index_finish (index, 1);
  stems_finish (own, index);
  stems_finish (other, index);
  term_index_free (index);
  return stems_cosine (own, other);
}

static void
test_spellings (void)
{
  double same = cosine_of ("resolve pattern", "resolve pattern");
  g_assert_cmpfloat (same, >, 0.8);
  g_assert_cmpfloat (same, <=, 1);
  g_assert_cmpfloat (cosine_of ("resolve_pattern", "PatternResolver"), ==, same);
  g_assert_cmpfloat (cosine_of ("resolving the patterns, resolving", "resolve-pattern"), ==, same);
  g_assert_cmpfloat (cosine_of ("DNSServer2", "dns servers"), ==, same);
}

static void
test_nothing_shared (void)
{
  g_assert_cmpfloat (cosine_of ("reserve", "resolve"), ==, 0);
  g_assert_cmpfloat (cosine_of ("the context deadline exceeded", "the context deadline exceeded"), ==, 0);
  g_assert_cmpfloat (cosine_of ("", "resolve"), ==, 0);
}

/* Which comes first of two bugs that share equally little with the failure, if the nearest has @summary. */
static BugId
runner_up_beside (const char *summary)
{
  const char *const reports[][2] = {
    { summary, "```\nerror: ledger compaction failed: checksum predates rotation\n```" },
    { "Sharded tenants wobble", "```\nerror: ledger stalled\n```" },
    { "Mirrored volumes wobble", "```\nerror: ledger stalled\n```" },
  };
  GPtrArray *families = g_ptr_array_new_with_free_func ((GDestroyNotify)family_free);
  for (guint i = 0; i < G_N_ELEMENTS (reports); i++)
    {
      g_autoptr (json_object) fields = json_object_new_object ();
      json_put_int (fields, "id", i + 1);
      json_put_string (fields, "summary", reports[i][0]);
      g_autoptr (Bug) bug = bug_from_json (fields);
      bug_add_comment (bug, &(BugComment){ .text = (char *)reports[i][1] });
      g_autoptr (GPtrArray) members = g_ptr_array_new ();
      g_ptr_array_add (members, bug);
      g_ptr_array_add (families, family_new (members, 0));
    }
  g_autoptr (Matcher) matcher = matcher_new (families, 1, NULL);
  MatchQuery query = { .text = "error: ledger compaction failed: checksum predates rotation",
                       .lists_faint = TRUE };
  g_autoptr (Match) match = matcher_decide (matcher, &query);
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
