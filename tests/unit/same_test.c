/* The one comparison of failures, and what is built on it. */
#include "bot/match/runs/repeats.h"
#include "bot/match/symptom.h"
#include "bot/model/failure.h"
#include "bot/text/same.h"
#include "bot/text/title.h"

#define PYTHON_CHAIN(cause)                                                                                  \
  "Traceback (most recent call last):\n  File \"shop/stock.py\", line 8, in load\n    read()\n" cause        \
  "\n\nThe above exception was the direct cause of the following exception:\n\n"                             \
  "Traceback (most recent call last):\n  File \"shop/app.py\", line 20, in start\n    load()\n"              \
  "shop.StartError: the warehouse service could not be brought up"

#define SYNTAX_ERROR(source)                                                                                 \
  "E     File \"shop.py\", line 3\nE       " source "\nE           ^\nE   SyntaxError: invalid syntax"

#define JAVA_CRASH(function)                                                                                 \
  "java.lang.NullPointerException\n\tat com.shop.Cart." function "(Cart.java:12)\n"                          \
  "\tat org.junit.runners.ParentRunner.run(ParentRunner.java:413)"

#define IMPORT_FAILED(cause)                                                                                 \
  "LoadError: the warehouse module could not be brought in\nTraceback (most recent call last):\n"            \
  "  File \"tests/test_a.py\", line 3, in <module>\n    import shop\n" cause

#define NESTED(cause)                                                                                        \
  "com.shop.Depot$LoadException: the warehouse manifest was turned down\n\tat "                              \
  "com.shop.Depot.load(Depot.java:9)\n"                                                                      \
  "Caused by: " cause "\n\tat com.shop.Depot.read(Depot.java:30)"

typedef struct
{
  const char *name;
  const char *first_test, *first, *second_test, *second;
  gboolean is_same;
} Pair;

static const Pair pairs[] = {
  { "one-cause-by-two-ways", NULL, "backup aborted: ledger checksum disagrees with manifest", NULL,
    "fail [e2e/disk.go:12]: restore failed: ledger checksum disagrees with manifest", TRUE },
  { "other-addresses", NULL, "lookup of oauth.apps returned SERVFAIL on upstream forwarder 10.0.0.1", NULL,
    "lookup of oauth.apps returned SERVFAIL on upstream forwarder 10.0.0.7", TRUE },
  { "other-operator", NULL, "Cluster operator dns is not available", NULL,
    "Cluster operator etcd is not available", FALSE },
  { "other-alert", NULL, "alert TargetDown fired with severity critical", NULL,
    "alert DiskFull fired with severity critical", FALSE },
  { "stock-ending", NULL, "ledger compaction: dial tcp 10.0.0.1:443: i/o timeout", NULL,
    "vault unsealing: dial tcp 10.0.0.1:443: i/o timeout", FALSE },
  { "stock-phrase-in-two-tests", "login", "timed out waiting for the condition", "backup",
    "timed out waiting for the condition", FALSE },
  { "stock-phrase-in-one-test", "login", "timed out waiting for the condition", "login",
    "timed out waiting for the condition", TRUE },
  { "one-wrapper-two-causes", "test_start", PYTHON_CHAIN ("KeyError: 'pallet_size'"), "test_start",
    PYTHON_CHAIN ("PermissionError: [Errno 13] Permission denied: 'stock.db'"), FALSE },
  { "one-wrapper-one-cause", "test_start", PYTHON_CHAIN ("KeyError: 'pallet_size'"), "test_restart",
    PYTHON_CHAIN ("KeyError: 'pallet_size'"), TRUE },
  { "crash-in-one-frame", "adds", JAVA_CRASH ("total"), "removes", JAVA_CRASH ("total"), TRUE },
  { "crash-in-two-frames", "adds", JAVA_CRASH ("total"), "adds", JAVA_CRASH ("discount"), FALSE },
  { "same-values", "TestSum", "sum_test.go:9: Sum(3) = 5, want 6", "TestSum",
    "sum_test.go:11: Sum(3) = 5, want 6", TRUE },
  { "other-values", "TestSum", "sum_test.go:9: Sum(3) = 5, want 6", "TestSum",
    "sum_test.go:9: Sum(40) = -1, want 820", FALSE },
  { "keys-in-two-cases", "test_tax", "KeyError: 'no'", "test_tax", "KeyError: 'NO'", FALSE },
  { "one-syntax-error-in-two-lines", "test_a", SYNTAX_ERROR ("def broken(:"), "test_a",
    SYNTAX_ERROR ("def mended(:"), TRUE },
  { "one-starts-like-the-other", "test_add",
    "sqlite3.OperationalError: table parcel has no column named weight", "test_add",
    "sqlite3.OperationalError: no such table: parcel", FALSE },
  { "types-in-a-compiler-error", NULL,
    "src/a.ts(1,3): error TS2322: Type '{ weight: number; depot: number; }[]' is not assignable to type "
    "'Parcel[]'.",
    NULL,
    "src/b.ts(2,3): error TS2322: Type '{ weight: number; depot: string; }[]' is not assignable to type "
    "'Parcel[]'.",
    FALSE },
  { "one-import-wrapper-two-causes", "tests.test_a", IMPORT_FAILED ("SyntaxError: unmatched bracket"),
    "tests.test_a", IMPORT_FAILED ("ImportError: cannot import name 'tariff'"), FALSE },
  { "nested-exception-two-causes", "loads", NESTED ("java.lang.ArithmeticException: rounding needed"),
    "loads", NESTED ("java.io.EOFException: manifest ends early"), FALSE },
  { "nothing", NULL, "", NULL, "", FALSE },
};

static void
test_pair (gconstpointer data)
{
  const Pair *pair = data;
  g_autoptr (Fault) first = fault_read (pair->first_test, pair->first);
  g_autoptr (Fault) second = fault_read (pair->second_test, pair->second);
  g_assert_cmpint (faults_same (first, second), ==, pair->is_same);
}

static void
test_titles (void)
{
  static const struct
  {
    const char *text, *again, *test, *title;
  } cases[] = {
    { "ledger checksum disagrees with manifest", NULL, "storage", "ledger checksum disagrees with manifest" },
    { "timed out", NULL, "[sig-auth][Slow] login works", "login works: timed out" },
    { "", NULL, "[only-a-tag]", "[only-a-tag]" },
    { "{\"level\":\"error\",\"msg\":\"vault is sealed\"}", NULL, NULL, "vault is sealed" },
    { "while reconciling the nightly archive for the third time in a row: step two of the backup went wrong: "
      "ledger checksum failed against manifest",
      NULL, NULL, "step two of the backup went wrong: ledger checksum failed against manifest" },
    { "error: shard 4 lost 17 pallets", "error: shard 4 lost 23 pallets", NULL,
      "error: shard 4 lost … pallets" },
    { "cart.spec.ts:8:5 refuses an invalid card\nbasket is hidden behind the consent banner\n  at "
      "cart.spec.ts:9:3",
      NULL, "refuses an invalid card", "basket is hidden behind the consent banner" },
    { "while paying\nError: basket is hidden behind the consent banner\n  at cart.spec.ts:9:3", NULL, "pays",
      "Error: basket is hidden behind the consent banner" },
    { "level=error msg=The vault stayed sealed", NULL, NULL, "The vault stayed sealed" },
    { "E0102 03:04:05.6 7 sync.go:8] \"Sync failed\" err=\"vault is sealed\"", NULL, NULL,
      "vault is sealed" },
    { "error: the cold store in the northern depot is not ready for the next delivery (doors jammed: 2, "
      "compressors that failed their self-test: none so far)",
      NULL, NULL,
      "the cold store in the northern depot is not ready for … compressors that failed their self-test: none "
      "so "
      "far)" },
    { "error: no van can take the order, since all of them are out or too small. planner: not eligible for "
      "splitting because of a missing customer permit",
      NULL, NULL,
      "no van can take the order, since all of them are out or too small. planner: not eligible for "
      "splitting "
      "…" },
    { "Error: rows differ\n--- Expected\n+++ Actual\n@@ @@\n-'pear'\n+'plum'\n\n/ci/RowTest.php:9", NULL,
      "rows", "Error: rows differ -'pear' +'plum'" },
    { "Passed 0 times, failed 9 times, skipped 0 times: we require at least one pass to consider it a "
      "success\n"
      "summary: 'Passed 0 times, failed 9 times, skipped 0 times: we require at least one\n"
      "  pass to consider it a success'\npasses: []",
      NULL, "ledger balances", "ledger balances" },
    { JAVA_CRASH ("total"), NULL, "adds", "total: java.lang.NullPointerException" },
    { PYTHON_CHAIN ("KeyError: 'pallet_size'"), NULL, NULL, "KeyError: 'pallet_size'" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Fault) fault = fault_read (cases[i].test, cases[i].text);
      g_autoptr (Fault) again = cases[i].again != NULL ? fault_read (cases[i].test, cases[i].again) : NULL;
      g_autofree char *title = title_of_fault (fault, again);
      g_assert_cmpstr (title, ==, cases[i].title);
    }
}

static void
test_traced_error_wraps_its_cause (void)
{
  g_autoptr (Fault) fault = fault_read ("ships", "Error: parcel was not sent\n  at send (lib/post.js:9:3)\n"
                                                 "Caused by: Error: label printer is out of paper\n"
                                                 "  at print (lib/label.js:4:3)");
  g_assert_true (fault_is_wrapped (fault));
  g_assert_cmpstr (fault_cause (fault)->text, ==, "Error: label printer is out of paper");
}

static void
test_repeats (void)
{
  Failure hard = { .test = "storage works", .text = "ledger checksum disagrees with manifest\nEOF" };
  Failure flake = { .test = "login", .text = "vault refused the unsealing share\nEOF", .flake = TRUE };
  g_autoptr (GPtrArray) failures = g_ptr_array_new ();
  g_ptr_array_add (failures, &hard);
  g_ptr_array_add (failures, &flake);
  g_autoptr (Repeats) repeats = repeats_new (failures);

  g_assert_cmpint (repeats_find (repeats, "FAILED: ledger checksum disagrees with manifest"), ==,
                   REPEAT_FAILURE);
  g_assert_cmpint (repeats_find (repeats, "vault refused the unsealing share"), ==, REPEAT_TOLERATED);
  g_assert_cmpint (repeats_find (repeats, "failed: (<duration>) \"storage works\""), ==, REPEAT_TEST_NAME);
  g_assert_cmpint (repeats_find (repeats, "EOF"), ==, REPEAT_FAILURE);
  g_assert_cmpint (repeats_find (repeats, "reading the index: EOF"), ==, REPEAT_NONE);
}

static SymptomId
identity_of (const char *test, const char *text)
{
  g_autoptr (Fault) fault = fault_read (test, text);
  return symptom_identify (fault);
}

static void
test_identities (void)
{
  g_assert_cmpint (identity_of ("a", "dial 10.0.0.1\r\nx"), ==, identity_of ("a", "dial 10.9.9.9\nx\n"));
  g_assert_cmpint (identity_of ("a", "x"), !=, identity_of ("b", "x"));
  g_assert_cmpint (identity_of ("a", "x\ny"), !=, identity_of ("a", "y\nx"));
  g_assert_cmpint (identity_of ("a", "got 4, want 5"), !=, identity_of ("a", "got 3, want 5"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *path = g_strconcat ("/same/pair/", pairs[i].name, NULL);
      g_test_add_data_func (path, &pairs[i], test_pair);
    }
  g_test_add_func ("/same/traced-error", test_traced_error_wraps_its_cause);
  g_test_add_func ("/same/titles", test_titles);
  g_test_add_func ("/same/repeats", test_repeats);
  g_test_add_func ("/same/identities", test_identities);
  return g_test_run ();
}
