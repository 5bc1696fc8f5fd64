#include "bot/model/change.h"
#include "bot/model/payload.h"
#include "bot/util/error.h"

#define URL "https://git.example.com/org/name"

static void
test_messages (void)
{
  static const struct
  {
    const char *message;
    gint64 pr;
    const char *title;
  } cases[] = {
    { "Merge pull request #12 from a/b\n\nThe title\n\nMore", 12, "The title" },
    { "Merge pull request #12 from a/b\r\n\r\nThe title\r\n", 12, "The title" },
    { "Merge pull request #12 from a/b\n", 12, "Merge pull request #12 from a/b" },
    { "The title (#12)\n\n* part (#9)", 12, "The title" },
    { "Revert \"The title (#9)\" (#12)", 12, "Revert \"The title (#9)\"" },
    { "Merge branch 'a' into 'main'\n\nThe title\n\nSee merge request org/name!12", 12, "The title" },
    { "A push\n\nFollows (#9)", 0, "A push" },
    { "Caf\xe9 (#12)", 12, "Caf\xef\xbf\xbd" },
    { "", 0, "" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Change) change = change_from_message (URL, "abcdef0", cases[i].message);
      g_assert_cmpint (change->pr, ==, cases[i].pr);
      g_assert_cmpstr (change->title, ==, cases[i].title);
    }
}

static void
test_fixed_bugs (void)
{
  static const struct
  {
    const char *message;
    BugId bugs[3];
  } cases[] = {
    { "Bug 1: a", { 1 } },
    { "bug 1 - a", { 1 } },
    { "Bugs 1, 2: a", { 1, 2 } },
    { "Bug 1 and Bug 2: a", { 1, 2 } },
    { "Bug 1: Bug 2: a", { 1, 2 } },
    { "Bug 1: 404: a", { 1 } },
    { "[release-4.6] [WIP] BUG 1:a", { 1 } },
    { "Bug 1: Revert \"Bug 2: a\"", { 1 } },
    { "Revert \"Bug 1: a\"", { 0 } },
    { "Revert \"Revert \"Bug 1: a\"\"", { 1 } },
    { "Reapply \"Bug 1: a\"", { 1 } },
    { "OCPBUGS-1: a", { 0 } },
    { "Debug 1: a", { 0 } },
    { "Add a test for bug 1: a", { 0 } },
    { "Bug 99999999999999999999: a", { 0 } },
    { "BZ#1: a", { 1 } },
    { "net: close the socket (bug 1)", { 1 } },
    { "Close the socket [BZ #1, #2] (#12)", { 1, 2 } },
    { "Index the last reading, for bug 1", { 1 } },
    { "Add a test, for bug 1", { 0 } },
    { "lexer: close the string, bug 1", { 1 } },
    { "Close the string, bugs 1 and 2.", { 1, 2 } },
    { "Close the string, see bug 1", { 0 } },
    { "Close the string, bug 1 remains", { 0 } },
    { "Work around the open string, bug 1", { 0 } },
    { "Fix bug 1 in the lexer", { 1 } },
    { "a\n\nThis fixes bugs 1 and 2.", { 1, 2 } },
    { "a\n\nFixes bug 1, 3 times over", { 1 } },
    { "a\r\n\r\nResolves: rhbz#1\r\n", { 1 } },
    { "a\n\nBug: 1, 2\nChange-Id: I12", { 1, 2 } },
    { "a\n\nCloses #1", { 1 } },
    { "a\n\nBug-Url: https://bugs.example.com/1", { 1 } },
    { "a\n\nCloses: <https://bugs.example.com/bugzilla/show_bug.cgi?id=1#c3>", { 1 } },
    { "a\n\nCloses: https://other.example.com/show_bug.cgi?id=1", { 0 } },
    { "a\n\nFixes https://bugs.example.com/org/name/issues/1", { 0 } },
    { "a\n\nFixes: 123456789012 (\"b\")", { 0 } },
    { "a\n\nhttps://bugs.example.com/show_bug.cgi?id=1", { 1 } },
    { "a\n\nWhy.\n\nhttps://bugs.example.com/show_bug.cgi?id=1\n", { 1 } },
    { "a\n\nIt is much like\nhttps://bugs.example.com/show_bug.cgi?id=1", { 0 } },
    { "Skip the slow test\n\nhttps://bugs.example.com/show_bug.cgi?id=1", { 0 } },
    { "lexer: Bug 1: a", { 1 } },
    { "Related: bug 1 - a", { 0 } },
    { "Bug 1. Close the string", { 1 } },
    { "Bug 1 – a", { 1 } },
    { "Fixing Bugzilla bug 1", { 1 } },
    { "Bugfix for bug no. 1", { 1 } },
    { "Fix the crash reported in bug 1", { 1 } },
    { "a\n\nFixes [bug 1](https://bugs.example.com/1)", { 1 } },
    { "a\n\nBugs: 1, 2", { 1, 2 } },
    { "a\n\nThis doesn’t fully fix bug 1, but it fixes bug 2.", { 2 } },
    { "Partial fix for bug 1", { 0 } },
    { "Pin the parser until the fix for bug 1 lands", { 0 } },
    { "Tidy up after fixing bug 1", { 0 } },
    { "Fix 3 typos", { 0 } },
    { "a\n\nFixed: 3 typos", { 0 } },
    { "a\n\nThis does not fix bug 1.", { 0 } },
    { "a\n\nWe have yet to fix bug 1.", { 0 } },
    { "a\n\nSee bug 1.\nRelated: rhbz#2", { 0 } },
    { "ci: skip the slow test (bug 1)", { 0 } },
    { "Disable TestRefund (bug 1)", { 0 } },
    { "parser: skip the leading letter (bug 1)", { 1 } },
    { "Revert \"Close it (bug 1)\"", { 0 } },
    { "Reland \"Close it (bug 1)\"", { 1 } },
    { "Merge pull request #12 from a/b\n\nRevert \"Fix bug 1\"", { 0 } },
    { "Revert \"a\"\n\nThis reverts commit abcdef0.\n\nIt caused bug 2.\n> Fixes bug 1", { 2 } },
    { "Backed out changeset abcdef012345 (bug 1) for leaks", { 0 } },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Change) change = change_from_message (URL, "abcdef0", cases[i].message);
      g_autoptr (GArray) bugs = claims_bugs (change->claims, "https://bugs.example.com/bugzilla");
      g_test_message ("%s", cases[i].message);
      for (guint j = 0; j < G_N_ELEMENTS (cases[i].bugs); j++)
        g_assert_cmpint (j < bugs->len ? g_array_index (bugs, BugId, j) : 0, ==, cases[i].bugs[j]);
    }
}

static void
test_reverts (void)
{
  static const struct
  {
    const char *message;
    gboolean reverts;
  } cases[] = {
    { "Revert \"Bug 1: a\" (#13)", TRUE },
    { "[release-4.6] NO-JIRA: Revert \"[release-4.6] Bug 1: a\" (#13)", TRUE },
    { "Merge pull request #13 from a/revert-12-topic\n\nBack out", TRUE },
    { "Revert it (#13)\n\nReverts org/name#12", TRUE },
    { "Back out\n\nThis reverts commit abcdef0123.", TRUE },
    { "Backed out changeset abcdef012345 (bug 1) for leaks", TRUE },
    { "Backed out 2 changesets (bug 7)\n\nBacked out changeset 999999999\nBacked out changeset abcdef0",
      TRUE },
    { "Backed out 2 changesets (bug 1) for leaks", TRUE },
    { "Back out \"Bug 1: a\"", TRUE },
    { "Revert abcdef0", TRUE },
    { "Backed out changeset 999999999 (bug 1) for leaks", FALSE },
    { "Roll back the transaction on errors", FALSE },
    { "Revert \"Bug 1: another\" (#13)", FALSE },
    { "Revert #120 (#13)", FALSE },
    { "Merge pull request #13 from a/revert-9-topic\n\nRevert \"Bug 1: a\"", FALSE },
    { "Revert \"Revert #12\" (#14)", FALSE },
    { "Mend the lookup (#13)\n\nSo that we need not revert #12", FALSE },
  };
  g_autoptr (Change) fix = change_from_message (URL, "abcdef0123456", "Bug 1: a (#12)");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Change) change = change_from_message (URL, "1234567", cases[i].message);
      if (change_reverts (change, fix) != cases[i].reverts)
        g_test_fail_printf ("%s", cases[i].message);
    }
}

static void
test_copies (void)
{
  static const struct
  {
    const char *message;
    const char *patch_id;
    gboolean is_copy;
  } cases[] = {
    { "b\n\n(cherry picked from commit abcdef0123456)", NULL, TRUE },
    { "b\n\n[ Upstream commit abcdef0 ]", NULL, TRUE },
    { "Backport of abcdef0 to 2.x", "other", TRUE },
    { "b", "same", TRUE },
    { "a", "other", FALSE },
    { "a\n\n(cherry picked from commit 9999999)", "", FALSE },
  };
  g_autoptr (Change) fix = change_from_message (URL, "abcdef0123456", "a");
  fix->patch_id = g_strdup ("same");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Change) change = change_from_message (URL, "1234567", cases[i].message);
      change->patch_id = g_strdup (cases[i].patch_id);
      if (change_is_copy (change, fix) != cases[i].is_copy
          || change_is_copy (fix, change) != cases[i].is_copy)
        g_test_fail_printf ("%s", cases[i].message);
    }
}

static void
test_hash_on_a_forge_is_its_own_issue (void)
{
  g_autoptr (Change) change = change_from_message ("https://github.com/org/name", NULL, "a\n\nFixes #1");
  g_assert_null (change->claims[0]);
}

static void
test_references (void)
{
  static const char *const pulls[] = { "org/name#12",
                                       "name#12",
                                       URL "/pull/12",
                                       URL "/pull/12/",
                                       URL "/pull/12#issuecomment-3",
                                       URL "/-/merge_requests/12",
                                       URL ".git#12" };
  for (gsize i = 0; i < G_N_ELEMENTS (pulls); i++)
    {
      g_autoptr (ChangeRef) ref = change_ref_parse (pulls[i], NULL);
      g_assert_cmpint (ref->pr, ==, 12);
      g_assert_true (change_ref_fits (ref, URL));
      g_assert_false (change_ref_fits (ref, URL "-two"));
    }

  static const char *const wrong[] = { "",    "#12",           "org/name",        "org/name#0",
                                       "abc", "org/name@main", (URL "/issues/12") };
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (change_ref_parse (wrong[i], &error));
      g_assert_error (error, REGBOT_ERROR, ERROR_USAGE);
    }
}

static void
test_repository_urls (void)
{
  static const char *const urls[] = {
    "https://git.example.com/org/name",      "https://git.example.com/org/name.git",
    "https://git.example.com/org/name.git/", "https://user:secret@git.example.com/org/name",
    "git@git.example.com:org/name.git",      "ssh://git@git.example.com/org/name"
  };
  for (gsize i = 0; i < G_N_ELEMENTS (urls); i++)
    {
      g_autofree char *normal = repository_url_normalize (urls[i]);
      g_assert_cmpstr (normal, ==, URL);
    }
  g_assert_cmpstr (repository_name (URL), ==, "org/name");
  g_assert_cmpstr (repository_name ("https://git.example.com/name"), ==, "name");
}

static void
test_payload_names (void)
{
  static const struct
  {
    const char *name, *stream, *release;
    gint64 created;
  } cases[] = {
    { "4.10.0-0.nightly-ppc64le-2020-09-01-000010", "4.10.0-0.nightly-ppc64le", "4.10", 1598918410 },
    { "4.15.0-rc.2", "stable", "4.15", 0 },
    { "4.6.0-0.ci-2020-13-01-000000", "stable", "4.6", 0 },
    { "build-17", "source", "", 0 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Payload) payload = payload_new (cases[i].name, "source");
      g_assert_cmpstr (payload->stream, ==, cases[i].stream);
      g_assert_cmpstr (payload->release, ==, cases[i].release);
      g_assert_cmpint (payload->created, ==, cases[i].created);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/change/messages", test_messages);
  g_test_add_func ("/change/fixed-bugs", test_fixed_bugs);
  g_test_add_func ("/change/reverts", test_reverts);
  g_test_add_func ("/change/copies", test_copies);
  g_test_add_func ("/change/forge-issues", test_hash_on_a_forge_is_its_own_issue);
  g_test_add_func ("/change/references", test_references);
  g_test_add_func ("/change/repository-urls", test_repository_urls);
  g_test_add_func ("/change/payload-names", test_payload_names);
  return g_test_run ();
}
