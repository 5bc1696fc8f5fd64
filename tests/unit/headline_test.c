#include "bot/triage/digest.h"
#include "bot/triage/echoes.h"
#include "bot/triage/headline.h"
#include "bot/triage/title.h"

static void
test_likeness (void)
{
  static const struct
  {
    const char *first, *second;
    gboolean alike;
  } cases[] = {
    { "backup aborted: ledger checksum disagrees with manifest",
      "fail [e2e/disk.go:12]: restore failed: ledger checksum disagrees with manifest", TRUE },
    { "lookup of oauth.apps from pod web-x7k2p returned SERVFAIL on upstream forwarder 10.0.0.1 (udp)",
      "lookup of mirror.svc from pod db-q9z4m returned SERVFAIL on upstream forwarder 10.0.0.7 (tcp)", TRUE },
    { "upgrade stalled: Cluster operator dns is not available",
      "startup: Cluster operator dns is not available", TRUE },
    { "Cluster operator dns is not available", "Cluster operator etcd is not available", FALSE },
    { "alert TargetDown fired with severity critical", "alert DiskFull fired with severity critical", FALSE },
    { "ledger compaction: dial tcp 10.0.0.1:443: i/o timeout",
      "vault unsealing: dial tcp 10.0.0.1:443: i/o timeout", FALSE },
    { "timed out waiting for the condition", "timed out waiting for the condition", FALSE },
    { "", "", FALSE },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *first = headline_of_line (cases[i].first),
                      *second = headline_of_line (cases[i].second);
      g_test_message ("%s | %s", first, second);
      g_assert_cmpint (headlines_alike (first, second), ==, cases[i].alike);
      g_assert_cmpint (headlines_alike (second, first), ==, cases[i].alike);
    }
}

static void
test_titles (void)
{
  static const struct
  {
    const char *headline, *test, *title;
  } cases[] = {
    { "ledger checksum disagrees with manifest", "storage", "ledger checksum disagrees with manifest" },
    { "timed out", "[sig-auth][Slow] login works", "login works: timed out" },
    { "", "[only-a-tag]", "[only-a-tag]" },
    { "{\"level\":\"error\",\"msg\":\"vault is sealed\"}", NULL, "vault is sealed" },
    { "while reconciling the nightly archive for the third time in a row: step two of the backup went wrong: "
      "ledger checksum failed against manifest",
      NULL, "step two of the backup went wrong: ledger checksum failed against manifest" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *title = title_of_failure (cases[i].headline, cases[i].test);
      g_assert_cmpstr (title, ==, cases[i].title);
    }
}

static void
test_echoes (void)
{
  Failure hard = { .test = "storage works", .text = "ledger checksum disagrees with manifest\nEOF" };
  Failure flake = { .test = "login", .text = "vault refused the unsealing share\nEOF", .flake = TRUE };
  g_autoptr (GPtrArray) failures = g_ptr_array_new ();
  g_ptr_array_add (failures, &hard);
  g_ptr_array_add (failures, &flake);
  g_autoptr (Echoes) echoes = echoes_new (failures);

  g_assert_cmpint (echoes_find (echoes, "FAILED: ledger checksum disagrees with manifest"), ==, ECHO_FAILURE);
  g_assert_cmpint (echoes_find (echoes, "vault refused the unsealing share"), ==, ECHO_TOLERATED);
  g_assert_cmpint (echoes_find (echoes, "failed: (<duration>) \"storage works\""), ==, ECHO_TEST_NAME);
  g_assert_cmpint (echoes_find (echoes, "EOF"), ==, ECHO_FAILURE);
  g_assert_cmpint (echoes_find (echoes, "reading the index: EOF"), ==, ECHO_NONE);
}

static void
test_digests (void)
{
  g_assert_cmpint (digest_failure ("a", "dial 10.0.0.1\r\nx"), ==,
                   digest_failure ("a", "dial 10.9.9.9\nx\n"));
  g_assert_cmpint (digest_failure ("a", "x"), !=, digest_failure ("b", "x"));
  g_assert_cmpint (digest_failure ("a", "x\ny"), !=, digest_failure ("a", "y\nx"));
  g_assert_cmpint (digest_failure ("a", ""), !=, digest_line ("a"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/headline/likeness", test_likeness);
  g_test_add_func ("/headline/titles", test_titles);
  g_test_add_func ("/headline/echoes", test_echoes);
  g_test_add_func ("/headline/digests", test_digests);
  return g_test_run ();
}
