#include "bot/model/bug_reference.h"

static void
test_references (void)
{
  static const struct
  {
    const char *typed;
    BugId bug;
  } cases[] = {
    { "1001", 1001 },
    { " #1001 ", 1001 },
    { "Bug 1001", 1001 },
    { "bug #1001", 1001 },
    { "BZ#1001", 1001 },
    { "https://bugs.example.com/show_bug.cgi?id=1001", 1001 },
    { "https://bugs.example.com/a/b/show_bug.cgi?format=multiple&id=1001#c4", 1001 },
    { "https://bugs.example.com/1001", 1001 },
    { "http://example.com/bugzilla/1001#c2", 1001 },
    { "https://git.example.com/acme/routes/pull/1001", 0 },
    { "https://ci.example.com/job/unit/1001", 0 },
    { "acme/routes#1001", 0 },
    { "c1001", 0 },
    { "bug 1001 again", 0 },
    { "-1", 0 },
    { "0", 0 },
    { "1302819021384519680", 0 },
    { "", 0 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (bug_reference_parse (cases[i].typed), ==, cases[i].bug);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bug-reference/parse", test_references);
  return g_test_run ();
}
