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
    const char *title;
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
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GArray) bugs = title_fixed_bugs (cases[i].title);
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
  g_test_add_func ("/change/references", test_references);
  g_test_add_func ("/change/repository-urls", test_repository_urls);
  g_test_add_func ("/change/payload-names", test_payload_names);
  return g_test_run ();
}
