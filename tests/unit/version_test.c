#include "bot/model/version.h"

static void
test_order (void)
{
  static const char *const ascending[] = {
    NULL,
    "latest",
    "4.1.0",
    "4.6.0-0.ci-2020-09-03-000000",
    "4.6.0-0.nightly-2020-09-01-235959",
    "4.6.0-0.nightly-2020-09-02-000000",
    "4.6.0-ec.2",
    "4.6.0-rc",
    "4.6.0-rc.2",
    "4.6.0-rc.10",
    "4.6.0-rc.1a",
    "4.6.0-rc9",
    "4.6.0-rc10",
    "4.6.0",
    "4.9.9",
    "4.9.17",
    "4.10.0-rc.1",
    "4.10.0",
    "4.10.0.1",
    "v4.22.0",
    "5.0.0",
    "99999999999999999999999.0",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (ascending); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (ascending); j++)
      {
        int order = version_compare (ascending[i], ascending[j]);
        g_assert_cmpint ((order > 0) - (order < 0), ==, (i > j) - (i < j));
      }
}

static void
test_equal_spellings (void)
{
  g_assert_cmpint (version_compare ("4.6", "4.6.0"), ==, 0);
  g_assert_cmpint (version_compare ("v4.6.1", "4.6.1+amd64"), ==, 0);
}

static void
test_invalid (void)
{
  static const char *const texts[] = {
    "", "4", "4.", ".4", "4..6", "4.6-", "4.6+", "4.6 ", "4.x", "1234567"
  };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_assert_false (version_is_valid (texts[i]));
      g_assert_null (version_release (texts[i]));
    }
}

static void
test_release (void)
{
  g_autofree char *release = version_release ("v4.10.3-rc.1");
  g_assert_cmpstr (release, ==, "4.10");
  g_assert_true (version_in_release ("4.1.7", "4.1"));
  g_assert_false (version_in_release ("4.10.0", "4.1"));
  g_assert_false (version_in_release ("4.1.0", "4.10"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/version/order", test_order);
  g_test_add_func ("/version/equal-spellings", test_equal_spellings);
  g_test_add_func ("/version/invalid", test_invalid);
  g_test_add_func ("/version/release", test_release);
  return g_test_run ();
}
