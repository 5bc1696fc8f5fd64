/* The decision in a young tracker, where rarity among bugs says little. */
#include "tests/unit/tracker.h"

static const Report reports[] = {
  { 1, "Volumes never attach",
    "In the journal:\n```\nMar 03 10:00:01 ip-10-0-1-2 kubelet[12]: E0303 10:00:01.1 12 mount.go:88] Error "
    "syncing pod "
    "(\"ledger-x7k2p_billing-prod\"), skipping: multipath map is wedged: iSCSI target refused the CHAP "
    "login\n```" },
  { 2, "Rollout hangs on the gateway",
    "  message: 'Rollout did not converge: timed out waiting for the condition: gateway\n"
    "    certificate bundle lacks an intermediate issuer'\n  reason: Stalled" },
  { 3, "Rollout hangs on the schema",
    "> Rollout did not converge: timed out waiting for the condition: schema migration holds an advisory "
    "lock" },
  { 4, "login: context deadline exceeded", "$ tool login\nerror: context deadline exceeded" },
  { 5, "[sig-metrics] No alerts should fire",
    "fail [example.com/e2e/alerts/alerts.go:66]: alert DiskAlmostFull fired for 12 seconds: pod "
    "collector-0 in metrics-system: compaction fell behind" },
  { 6, "Now and then a proxy fault",
    "See https://search.example.com/?search=upstream.*sent+a+truncated+trailer&maxAge=48h&name=" },
  { 7, "Only on metal",
    "(https://search.example.com/?maxAge=48h&search=BMC+firmware+%5Cd%2B+stalled&name=-metal-)." },
  { 8, "Too broad a search", "https://search.example.com/?search=connection+refused&maxAge=48h" },
  { 9, "Quota", "error: cannot allocate floating address: tenant quota exhausted in availability zone" },
  { 10, "Install fails at random",
    "We get:\n\n  error: cannot allocate floating address: tenant quota exhausted in availability zone" },
  { 11, "Scheduler is unwell",
    "error: Cluster operator scheduler is degraded: revision rollout halted by quorum guard" },
  { 12, "A short one", "error: pod \"web-cache-b5n2c\" in shop-front failed to start: image pull timed out" },
  { 13, "Slow drains",
    "Yesterday I saw: node ip-10-0-3-4 needed 9m3s to evacuate: the finalizer of "
    "\"janitor-7d9f8b6c5d-x2x9z\" swallowed SIGTERM (again!)" },
  { 14, "Compaction", "error: ledger compaction failed: checksum of snapshot predates journal rotation" },
  { 15, "Sandboxes",
    "Failed to create pod sandbox: rpc error: code = Unknown desc = failed to create pod network "
    "sandbox: Multus: error adding container to network: IPAM range is depleted" },
  { 16, "A search for a test", "https://search.example.com/?search=Snapshots+survive+a+restore&maxAge=48h" },
  { 17, "Exit", "hook \"warm-index\" of the indexer daemon terminated: exit status 137" },
  { 18, "Slow API",
    "Get \"https://10.0.0.1:6443/api\": net/http: request canceled while waiting for connection "
    "(Client.Timeout exceeded while awaiting headers)" },
  { 20, "Names", "error reserving ctr name k8s_web_vfk4v: name is reserved by conmon" },
  { 21, "A panic",
    "panic: runtime error: invalid memory address or nil pointer dereference\ngoroutine 7 [running]:\n"
    "example.com/shop/pkg/checkout/basket.(*manager).TerminateOrder(0xc0001, "
    "0xc0002)\n\t/go/src/shop/pkg/basket/manager.go:329 +0x1c5\n"
    "example.com/shop/pkg/checkout.(*Till).syncTerminatedOrder(0xc0003)" },
  { 22, "Address",
    "keepalived: (API_0) VRRP instance lost its virtual address on ens3: netlink reports error" },
  { 23, "Pallets", "Failed asserting that the pallet count 460 is identical to the manifest's 580." },
  { 24, "Stocktaking crashes", "java.util.ConcurrentModificationException in Shelf.clearOut, every time." },
  { 25, "Fares are too low", "It should be 600, but fareForTheLongestRoute says that we charge 135." },
  { 26, "Tidy up", "We could fold fareForTheShortestRoute into the table, with its 250." },
  { 27, "Subtitles drift", "A thousand frames now last 43478 ms, which is far too long." },
  { 28, "Labels are wrong",
    "printsTheLabel fails:\n\n    -   \"zone\": \"north\",\n    +   \"zone\": \"\"," },
  { 29, "Parcels go astray", "Look:\n\n-   \"depot\": \"Swindon\",\n+   \"depot\": \"Carlisle\"," },
  { 30, "The status is wrong", "Look:\n\n-   \"status\": 200,\n+   \"status\": 500," },
  { 31, "Long ISBNs", "    #          got: '97801404491510'\n    #     expected: '9780140449150'" },
  { 32, "Overtime", "It should be 930.6 but was 1049.4.\n\nThat is six hours." },
  { 33, "Stamps", "\"wraps an order\" fails:\n\n    +   made: 17,\n    -   made: 'now'," },
  { 19, "Compiler", "```\nThread model: posix\n```" },
};

static int
id_compare (gconstpointer a, gconstpointer b)
{
  return *(const BugId *)a < *(const BugId *)b ? -1 : 1;
}

/* "3 4" for two links, "3?" for candidates of which 3 is first, "" for none. */
static char *
answer_to (TestTracker *tracker, const MatchQuery *query)
{
  g_autoptr (Match) match = tracker_match (tracker, query);
  if (match->outcome == MATCH_CANDIDATES)
    return g_strdup_printf ("%" G_GINT64_FORMAT "?", match_candidate (match, 0)->bug);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (BugId));
  for (guint i = 0; i < match->n_linked; i++)
    g_array_append_val (ids, match_candidate (match, i)->bug);
  g_array_sort (ids, id_compare);
  GString *answer = g_string_new (NULL);
  for (guint i = 0; i < ids->len; i++)
    g_string_append_printf (answer, "%s%" G_GINT64_FORMAT, i > 0 ? " " : "", g_array_index (ids, BugId, i));
  return g_string_free (answer, FALSE);
}

typedef struct
{
  const char *name;
  const char *expected; /* from answer_to (); "-" is anything but a link */
  MatchQuery query;
} Case;

#define MODIFIED_IN(function)                                                                                \
  "java.util.ConcurrentModificationException\n\tat com.shop.Shelf." function "(Shelf.java:8)"

#define LABEL_DIFF(wanted, got)                                                                              \
  "expect(received).toEqual(expected)\n- Expected  - 1\n+ Received  + 1\n  Object {\n-   \"" wanted          \
  "\",\n+   \"" got "\",\n  }"

static const Case cases[] = {
  { "another-pod-and-namespace",
    "1",
    { NULL, "Apr 09 01:02:03 ip-10-9-8-7 kubelet[9]: E0409 01:02:03.4 9 mount.go:91] Error syncing pod "
            "(\"mail-relay-q4w8z_post-office\"), skipping: multipath map is wedged: iSCSI target refused the "
            "CHAP login" } },
  { "same-wrapper-other-cause",
    "-",
    { NULL, "Error syncing pod (\"ledger-b2b4c_billing-prod\"), skipping: seccomp profile is unreadable" } },
  { "shared-prefix-first",
    "2",
    { "upgrade", "Rollout did not converge: timed out waiting for the condition: gateway certificate bundle "
                 "lacks an intermediate issuer" } },
  { "shared-prefix-second",
    "3",
    { NULL, "Rollout did not converge: timed out waiting for the condition: schema migration holds an "
            "advisory lock" } },
  { "shared-prefix-third",
    "-",
    { NULL, "Rollout did not converge: timed out waiting for the condition: webhook denies every replica" } },
  { "shared-prefix-alone", "-", { NULL, "Rollout did not converge: timed out waiting for the condition" } },
  { "stock-phrase", "-", { NULL, "error: context deadline exceeded" } },
  { "long-stock-phrase",
    "-",
    { NULL, "Get \"https://10.0.0.9:6443/api\": net/http: request canceled while waiting for connection "
            "(Client.Timeout exceeded while awaiting headers)" } },
  { "same-test-same-text",
    "5",
    { "[sig-metrics] No alerts should fire",
      "fail [example.com/e2e/alerts/alerts.go:70]: alert DiskAlmostFull fired "
      "for 3400 seconds: pod collector-1 in metrics-system: compaction fell behind" } },
  { "same-test-other-alert",
    "5?",
    { "[sig-metrics] No alerts should fire",
      "fail [example.com/e2e/alerts/alerts.go:66]: alert TargetDown fired "
      "for 12 seconds: pod collector-0 in metrics-system: scrape refused" } },
  { "same-test-other-text", "5?", { "[sig-metrics] No alerts should fire", "the query returned no series" } },
  { "test-named-in-a-log",
    "-",
    { NULL, "failed: (1m2s) 2024-03-01T00:00:00Z \"[sig-metrics] No alerts should fire\"" } },
  { "search-link", "6", { "routes", "first line\nupstream 10.1.2.3:80 sent a truncated trailer" } },
  { "search-in-smart-case", "6", { NULL, "Upstream a sent a Truncated trailer" } },
  { "search-in-its-job", "7", { NULL, "BMC firmware 12 stalled", "e2e-metal-ipi" } },
  { "search-in-another-job", "7?", { NULL, "BMC firmware 12 stalled", "e2e-aws" } },
  { "generic-search", "-", { NULL, "pushing the bundle: connection refused" } },
  { "search-for-a-test", "16?", { "Snapshots survive a restore", "disk is full" } },
  { "filed-twice",
    "9 10",
    { NULL, "error: cannot allocate floating address: tenant quota exhausted in availability zone" } },
  { "two-lines-two-bugs",
    "3 14",
    { "upgrade", "Rollout did not converge: timed out waiting for the condition: schema migration holds an "
                 "advisory lock\n"
                 "error: ledger compaction failed: checksum of snapshot predates journal rotation" } },
  { "other-operator",
    "-",
    { NULL, "error: Cluster operator console is degraded: revision rollout halted by quorum guard" } },
  { "stop-words-in-its-place",
    "12",
    { NULL, "error: pod \"web-cache-zz9k4\" in shop-front failed to start: image pull timed out" } },
  { "stop-words-elsewhere",
    "-",
    { NULL, "error: pod \"mail-relay-zz9k4\" in post-office failed to start: image pull timed out" } },
  { "inside-a-sentence",
    "13",
    { "drain", "fail [e2e/drain.go:61]: node ip-10-0-9-9 needed 11m to evacuate: the finalizer of "
               "\"janitor-5c5c5c5c5c-bbbbb\" swallowed SIGTERM" } },
  { "same-start-other-end",
    "-",
    { NULL, "error: ledger compaction failed: checksum of segment 4471 disagrees with manifest" } },
  { "long-wrapper-short-cause",
    "-",
    { NULL,
      "Failed to create pod sandbox: rpc error: code = Unknown desc = failed to create pod network sandbox: "
      "Multus: error adding container to network: context deadline exceeded" } },
  { "wrapped-in-more",
    "14",
    { NULL, "reconciling tenant: error: ledger compaction failed: checksum of snapshot predates journal "
            "rotation, retrying" } },
  { "same-code", "17", { NULL, "hook \"warm-index\" of the indexer daemon terminated: exit status 137" } },
  { "other-code", "-", { NULL, "hook \"warm-index\" of the indexer daemon terminated: exit status 1" } },
  { "plain-output", "-", { NULL, "Thread model: posix" } },
  { "another-container",
    "20",
    { NULL, "error reserving ctr name k8s_db_zgfjg: name is reserved by conmon" } },
  { "same-trace",
    "21",
    { "panics", "panic: runtime error: invalid memory address or nil pointer dereference\n[signal SIGSEGV: "
                "segmentation violation code=0x1 addr=0x18 pc=0xc0009]\n\ngoroutine 91 [running]:\n"
                "example.com/shop/pkg/checkout/basket.(*manager).TerminateOrder(0xc0004, "
                "0xc0005)\n\t/go/src/shop/pkg/basket/manager.go:331 +0x1c5\n"
                "example.com/shop/pkg/checkout.(*Till).syncTerminatedOrder(0xc0006)\n\t/go/src/shop/pkg/"
                "checkout/till.go:1877 +0x2d1" } },
  { "other-trace",
    "-",
    { "panics",
      "panic: runtime error: invalid memory address or nil pointer dereference\ngoroutine 91 [running]:\n"
      "example.com/shop/pkg/checkout/coupon.(*book).Redeem(0xc0004, "
      "0xc0005)\n\t/go/src/shop/pkg/coupon/book.go:31 +0x1c5" } },
  { "another-device",
    "22",
    { NULL,
      "keepalived: (INGRESS_0) VRRP instance lost its virtual address on bond0: netlink reports error" } },
  { "sentence-with-its-values",
    "23",
    { NULL, "Failed asserting that the pallet count 460 is identical to the manifest's 580." } },
  { "sentence-with-other-values",
    "-",
    { NULL, "Failed asserting that the pallet count 12 is identical to the manifest's 0." } },
  { "exception-and-function", "24", { "counts", MODIFIED_IN ("clearOut") } },
  { "exception-in-another-function", "-", { "counts", MODIFIED_IN ("refill") } },
  { "name-and-value",
    "25",
    { "fareForTheLongestRoute", "java.lang.AssertionError: expected:<600> but was:<135>" } },
  { "name-alone",
    "-",
    { "fareForTheShortestRoute", "java.lang.AssertionError: expected:<120> but was:<0>" } },
  { "value-in-other-words", "27?", { "converts", "AssertionError: expected 43478 to be 41708" } },
  { "part-of-a-diff", "28", { "printsTheLabel", LABEL_DIFF ("zone\": \"north", "zone\": \"") } },
  { "part-of-another-diff",
    "-",
    { "printsTheLabel", LABEL_DIFF ("sender\": \"shop", "sender\": \"nobody") } },
  { "diff-without-its-test",
    "29",
    { "routesAParcel", LABEL_DIFF ("depot\": \"Swindon", "depot\": \"Carlisle") } },
  { "common-diff-without-its-test",
    "-",
    { "answersAPing", "expect(received).toEqual(expected)\n- Expected  - 1\n+ Received  + 1\n  Object {\n-   "
                      "\"status\": 200,\n+   \"status\": 500,\n  }" } },
  { "long-values-without-their-test",
    "31",
    { "check digit", "#   Failed test 'check digit'\n#   at t/isbn.t line 10.\n#          got: "
                     "'97801404491510'\n#     expected: '9780140449150'" } },
  { "other-long-values",
    "-",
    { "check digit", "#   Failed test 'check digit'\n#   at t/isbn.t line 10.\n#          got: "
                     "'9780140449159'\n#     expected: '9780140449150'" } },
  { "one-line-of-numbers", "32", { "test_overtime", "It should be 930.6 but was 1049.4." } },
  { "one-line-of-other-numbers", "-", { "test_overtime", "It should be 930.6 but was 960.3." } },
  { "diff-under-a-quoted-title",
    "33",
    { "wraps an order", "AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:\n+ "
                        "actual - expected\n  {\n+   made: 17,\n-   made: 'now',\n  }" } },
  { "diff-with-other-values",
    "33?",
    { "wraps an order", "AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:\n+ "
                        "actual - expected\n  {\n+   made: 18,\n-   made: 'now',\n  }" } },
  { "unrelated", "", { NULL, "error: the linker failed on relocation overflow" } },
  { "empty", "", { NULL, "" } },
};

static void
test_case (gconstpointer data)
{
  const Case *expectation = data;
  g_autoptr (TestTracker) tracker = tracker_new (reports, G_N_ELEMENTS (reports), NULL, NULL);
  MatchQuery query = expectation->query;
  g_autofree char *answer = answer_to (tracker, &query);
  gboolean is_link = *answer != '\0' && strchr (answer, '?') == NULL;
  g_assert_cmpstr (!is_link && *expectation->expected == '-' ? "-" : answer, ==, expectation->expected);

  query.lists_faint = TRUE;
  g_autofree char *with_faint = answer_to (tracker, &query);
  g_assert_cmpstr (with_faint, ==, answer);
}

/* With no runner-up, being the nearest bug means nothing. */
static void
test_lone_bug (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    for (guint j = 0; j < G_N_ELEMENTS (reports) && *cases[i].expected == '-'; j++)
      {
        g_autoptr (TestTracker) tracker = tracker_new (&reports[j], 1, NULL, NULL);
        g_autoptr (Match) match = tracker_match (tracker, &cases[i].query);
        if (match->outcome == MATCH_LINKED)
          g_test_fail_printf ("%s is linked to bug %u", cases[i].name, j + 1);
      }
}

static void
test_evidence (void)
{
  g_autoptr (TestTracker) tracker = tracker_new (reports, G_N_ELEMENTS (reports), NULL, NULL);
  const char *line =
      "2024-03-01T00:00:00Z hook \"warm-index\" of the indexer daemon terminated: exit status 137";
  g_autofree char *text = g_strconcat ("starting\r\n\r\n", line, "\r\n", NULL);
  g_autoptr (Match) match = tracker_match (tracker, &(MatchQuery){ .text = text });
  const MatchCandidate *link = match_candidate (match, 0);
  g_assert_cmpint (link->line_number, ==, 3);
  g_assert_cmpstr (link->line, ==, line);
  g_assert_cmpstr (link->quote, ==, reports[16].description);
  g_assert_cmpint (link->quoted_in, ==, 17);
  g_assert_cmpint (link->comment, ==, 0);
  g_assert_false (match->depends_on_run);

  g_autoptr (Match) by_job = tracker_match (tracker, &(MatchQuery){ .text = "BMC firmware 3 stalled" });
  g_assert_true (by_job->depends_on_run);
}

static gboolean
has_word (BugId bug G_GNUC_UNUSED, const Line *line, gpointer word)
{
  return strstr (line->text, word) != NULL;
}

static void
test_scaffolding (void)
{
  /* The bug's own line, which the text's differs from; the text's line; and a search's line. */
  static const char *const scaffolding[][2] = { { "ledger-", "another-pod-and-namespace" },
                                                { "mail-relay", "another-pod-and-namespace" },
                                                { "trailer", "search-link" } };
  for (guint i = 0; i < G_N_ELEMENTS (scaffolding); i++)
    for (guint j = 0; j < G_N_ELEMENTS (cases); j++)
      if (g_str_equal (cases[j].name, scaffolding[i][1]))
        {
          g_autoptr (TestTracker) tracker =
              tracker_new (reports, G_N_ELEMENTS (reports), has_word, (gpointer)scaffolding[i][0]);
          g_autoptr (Match) match = tracker_match (tracker, &cases[j].query);
          g_assert_cmpint (match->outcome, !=, MATCH_LINKED);
        }
}

static void
test_huge_text (void)
{
  g_autoptr (TestTracker) tracker = tracker_new (reports, G_N_ELEMENTS (reports), NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < 100000; i++)
    g_string_append (text, "waiting 5s for the widget to settle down\n");
  for (guint i = 0; i < 1000000; i++)
    g_string_append (text, "{[");
  g_string_append_printf (text, "\n%s", reports[13].description);
  g_autoptr (Match) match = tracker_match (tracker, &(MatchQuery){ .text = text->str });
  g_assert_cmpint (match->outcome, ==, MATCH_LINKED);
  g_assert_cmpint (match_candidate (match, 0)->line_number, ==, 100002);
}

static void
test_no_bugs (void)
{
  g_autoptr (TestTracker) tracker = tracker_new (NULL, 0, NULL, NULL);
  g_autofree char *answer = answer_to (tracker, &cases[0].query);
  g_assert_cmpstr (answer, ==, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/matcher/case/", cases[i].name, NULL);
      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/matcher/lone-bug", test_lone_bug);
  g_test_add_func ("/matcher/evidence", test_evidence);
  g_test_add_func ("/matcher/scaffolding", test_scaffolding);
  g_test_add_func ("/matcher/huge-text", test_huge_text);
  g_test_add_func ("/matcher/no-bugs", test_no_bugs);
  return g_test_run ();
}
