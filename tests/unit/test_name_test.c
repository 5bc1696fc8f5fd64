/* Which spellings are of one test. */
#include "bot/text/fault.h"
#include "bot/text/test_name.h"

static void
test_spellings (void)
{
  static const struct
  {
    const char *first, *second;
    gboolean is_equal;
  } cases[] = {
    { "tests/test_pay.py::test_refund", "tests.test_pay.test_refund", TRUE },
    { "tests/test_pay.py::test_op[a+b]", "tests.test_pay.test_op[a+b]", TRUE },
    { "bill › prints pounds", "bill prints pounds", TRUE },
    { "bill > prints pounds", "bill prints pounds", TRUE },
    { "Shop.TariffTest.testStartedKiloCounts", "Started kilo counts", TRUE },
    { "acme/fetch.TestArchive/svn", "TestArchive/svn", TRUE },
    { "shop-core.cart::tests::adds_an_item", "cart::tests::adds_an_item", TRUE },
    { "shop.CartTest.savesTheCart{Path}", "CartTest.savesTheCart", TRUE },
    { "roundsPrices{int, String}[2]", "CartTest.roundsPrices(int, String)[2]", TRUE },
    { "adds an item [It]", "adds an item", TRUE },
    { "shop-core.cart::tests::adds_an_item", "cart::tests::adds_a_box", FALSE },
    { "roundsPrices{int, String}[2]", "roundsPrices{int, String}[3]", FALSE },
    { "login", "slow login", FALSE },
    { "test_op[a+b]", "test_op[a-b]", FALSE },
    { "TestAbs/x<1", "TestAbs/x>1", FALSE },
    { "TestAbs/Empty", "TestAbs/empty", FALSE },
    { "TestAbs/1", "TestAbs/-1", FALSE },
    { "holds for x < 1", "holds for x > 1", FALSE },
    { "test_登录", "test_支付", FALSE },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s | %s", cases[i].first, cases[i].second);
      g_assert_cmpint (test_names_equal (cases[i].first, cases[i].second), ==, cases[i].is_equal);
      g_assert_cmpint (test_name_key (cases[i].first) == test_name_key (cases[i].second), ==,
                       cases[i].is_equal);
    }
}

static void
test_naming (void)
{
  g_assert_true (text_names_test ("test_登录 is red", "tests.test_shop.test_登录"));
  g_assert_false (text_names_test ("test_登录 is red", "tests.test_shop.test_支付"));
  g_assert_true (text_names_test ("test_operator[a+b] is red", "test_operator[a+b]"));
  g_assert_false (text_names_test ("test_operator[a+b] is red", "test_operator[a-b]"));
  g_assert_true (
      text_names_test ("dns pods should not restart is red", "[Late][sig-net] dns pods should not restart"));
  g_assert_true (text_names_test ("test_operator is red", "test_operator[a-b]"));
  g_assert_true (
      text_names_test ("test_freight [by sea] errors", "tests.test_app.AppTest.test_freight [by sea]"));
  g_assert_false (
      text_names_test ("test_freight [by air] errors", "tests.test_app.AppTest.test_freight [by sea]"));
  g_assert_true (text_names_test ("CartTest.addsAnItem is red", "com.example.shop.CartTest > addsAnItem"));
}

static void
test_numbered_subtests (void)
{
  g_autoptr (GPtrArray) lines = lines_of_output ("--- FAIL: TestAbs (0.00s)\n"
                                                 "    --- FAIL: TestAbs/case-1 (0.00s)\n"
                                                 "        abs_test.go:9: sign bit was lost\n"
                                                 "    --- FAIL: TestAbs/case-2 (0.00s)\n"
                                                 "        abs_test.go:9: mantissa overflowed\n");
  g_autoptr (GPtrArray) faults = faults_find (lines);
  g_assert_cmpuint (faults->len, ==, 2);
  g_assert_cmpstr (((const Fault *)faults->pdata[1])->test, ==, "TestAbs/case-2");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/test-name/spellings", test_spellings);
  g_test_add_func ("/test-name/naming", test_naming);
  g_test_add_func ("/test-name/numbered-subtests", test_numbered_subtests);
  return g_test_run ();
}
