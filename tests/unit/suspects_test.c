/* Ranking changes against a failure, and telling a payload's new failures. */
#include "bot/config/config.h"
#include "bot/model/failure.h"
#include "bot/suspects/blame.h"
#include "bot/suspects/code_names.h"
#include "bot/suspects/new_failures.h"

static Config *config;

typedef struct
{
  const char *title, *path, *added, *removed, *edited;
} MadeChange;

static Candidate
candidate_new (MadeChange made)
{
  GPtrArray *files = g_ptr_array_new_with_free_func ((GDestroyNotify)file_diff_free);
  g_ptr_array_add (
      files, file_diff_new (made.path, made.added, made.removed, made.edited != NULL ? made.edited : ""));
  return (Candidate){ change_new ("https://git.example.com/acme/shop", "abcdef0", 0, made.title), files };
}

/* The innocent change comes first, so that a tie would rank it first. */
static void
test_ranking (void)
{
  static const struct
  {
    const char *reason;
    const char *failure;
    MadeChange innocent, culprit;
    gboolean confident;
  } cases[] = {
    { "quote",
      "ValueError: coupon ledger refuses a negative rebate\n  File \"shop/coupon.py\", line 9, in apply",
      { "Tidy", "shop/tax.py", "    b = 2\n", "    a = 1\n" },
      { "Check", "shop/coupon.py", "    raise ValueError('coupon ledger refuses a negative rebate')\n",
        "    pass\n" },
      TRUE },
    { "stack",
      "Error: wrong sum\n    at Cart.total(Cart.java:41)",
      { "Tidy", "src/Tax.java", "  b = 2;\n", "  a = 1;\n" },
      { "Tidy", "src/Cart.java", "  b = 2;\n", "  a = 1;\n" } },
    { "stack",
      "[ERROR] /ci/shop/src/Cart.java:[41,9] incompatible types",
      { "Tidy", "src/Tax.java", "  b = 2;\n", "  a = 1;\n" },
      { "Tidy", "src/Cart.java", "  b = 2;\n", "  a = 1;\n" } },
    { "stack",
      "error: config/rates.yaml has no entry for the basket",
      { "Tidy", "config/tax.yaml", "b: 2\n", "a: 1\n" },
      { "Tidy", "config/rates.yaml", "b: 2\n", "a: 1\n" } },
    { "function",
      "panic: index out of range\nshop.splitRebate()\n\t/src/shop/cart.go:7",
      { "Tidy", "cart.go", "\tb()\n", "\ta()\n", "func addItem() {\n" },
      { "Tidy", "cart.go", "\tb()\n", "\ta()\n", "func splitRebate() {\n" } },
    { "removed",
      "till.c:9: error: implicit declaration of function 'price_of'",
      { "Tidy", "till.c", "  b = 2;\n", "  a = 1;\n" },
      { "Rename", "price.h", "int cost_of(int);\n", "int price_of(int);\n" } },
    { "tested",
      "expected 3, received 4\n    at src/cart.spec.js:12",
      { "Tidy", "src/tax.js", "  b = 2\n", "  a = 1\n" },
      { "Tidy", "src/cart.js", "  b = 2\n", "  a = 1\n" } },
    { "stack",
      "panicked at src/cart.rs:8: attempt to subtract with overflow",
      { "Offer more", "src/cart.rs", "\nfn b() {}\n", "" },
      { "Tidy", "src/cart.rs", "    b - 2\n", "    a - 1\n" } },
    { "stack",
      "panicked at src/cart.rs:8: attempt to subtract with overflow",
      { "Guard", "src/cart.rs", "    if a { return; }\n", "", "fn sum() {\n" },
      { "Tidy", "src/cart.rs", "    b - 2\n", "    a - 1\n", "fn sum() {\n" } },
    /* The folders of the checkout are no clue. */
    { "path",
      "/srv/nightly/workspace/run.py:3: the invoice is empty",
      { "Clean the nightly workspace", "nightly/workspace.sh", "  b\n", "  a\n" },
      { "Tidy", "invoice.py", "  b\n", "  a\n" } },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FailureTexts) failures = failure_texts_new (&config->suspects);
      failures->tests_commits = TRUE;
      failure_texts_add (failures, "", NULL, cases[i].failure, 1);
      Candidate candidates[] = { candidate_new (cases[i].innocent), candidate_new (cases[i].culprit) };
      g_autoptr (GArray) ranking = blame_rank (failures, candidates, G_N_ELEMENTS (candidates), TRUE);

      const RankedChange *first = &g_array_index (ranking, RankedChange, 0);
      gboolean has_reason = FALSE;
      for (guint r = 0; r < first->reasons->len; r++)
        has_reason |= g_str_equal (g_array_index (first->reasons, SuspectReason, r).kind, cases[i].reason);
      if (first->candidate != &candidates[1] || !has_reason || first->confident != cases[i].confident)
        g_test_fail_printf ("%s", cases[i].failure);
      for (gsize c = 0; c < G_N_ELEMENTS (candidates); c++)
        {
          change_free ((Change *)candidates[c].change);
          g_ptr_array_unref ((GPtrArray *)candidates[c].files);
        }
    }
}

static void
test_tests_of_a_file (void)
{
  static const struct
  {
    const char *test, *source;
    gboolean is_its_test;
  } cases[] = {
    { "tests/test_cart.py", "shop/cart.py", TRUE },
    { "cart_test.go", "cart/cart.go", TRUE },
    { "CartTests.cs", "src/Cart.cs", TRUE },
    { "spec/cart_spec.rb", "lib/cart.rb", TRUE },
    { "tests/test_cart.py", "shop/art.py", FALSE },
    { "cartography_test.go", "cart.go", FALSE },
    { "cart.go", "cart.go", FALSE },
    { "test.js", ".gitignore", FALSE },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    if (path_is_test_of (cases[i].test, cases[i].source) != cases[i].is_its_test)
      g_test_fail_printf ("%s and %s", cases[i].test, cases[i].source);
}

/* A run passed (.), had the failure (X), or failed the same test in another way (o). */
static void
add_runs (JobFailures *job, RunPlace place, const char *runs)
{
  for (; *runs != '\0'; runs++)
    {
      Failure failure = { .test = "checkout works",
                          .text = *runs == 'X' ? "error: the payment gateway rejected the basket's currency"
                                               : "error: no courier serves the delivery postcode" };
      g_autoptr (GPtrArray) failures = g_ptr_array_new ();
      if (*runs != '.')
        g_ptr_array_add (failures, &failure);
      job_failures_add_run (job, place, failures, NULL);
    }
}

static void
test_new_failures (void)
{
  static const struct
  {
    const char *earlier, *now;
    gboolean is_news;
  } cases[] = {
    { "....", "X", TRUE },
    { "", "X", TRUE },
    { "o.o.", "X", TRUE },
    { "..X.", "X", FALSE },
    { "X...................", "XXXX", TRUE },
    { "X.X.X.X.", "XX.X", FALSE },
    { "XXXX", "..", FALSE },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (JobFailures) job = job_failures_new ();
      add_runs (job, ON_THE_PAYLOAD, cases[i].now);
      add_runs (job, ON_AN_EARLIER_ONE, cases[i].earlier);
      if (job_failures_have_news (job) != cases[i].is_news)
        g_test_fail_printf ("%s, then %s", cases[i].earlier, cases[i].now);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  config = config_parse ("{}", strlen ("{}"), "regbot.yaml", NULL);
  g_test_add_func ("/suspects/ranking", test_ranking);
  g_test_add_func ("/suspects/tests-of-a-file", test_tests_of_a_file);
  g_test_add_func ("/suspects/new-failures", test_new_failures);
  int status = g_test_run ();
  config_unref (config);
  return status;
}
