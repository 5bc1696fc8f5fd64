#include "bot/text/normalise.h"
#include "bot/text/prefix.h"

#include <string.h>

static void
check_all (const char *const (*cases)[2], gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      g_autofree char *normalised = normalise_line_dup (cases[i][0], -1);
      g_assert_cmpstr (normalised, ==, cases[i][1] != NULL ? cases[i][1] : cases[i][0]);
    }
}

static void
test_prefixes (void)
{
  static const char *const cases[][2] = {
    { "Jan 07 04:34:59 host-1 kubelet[19]: E0107 04:34:59.284516    19 sync.go:190] boom", "boom" },
    { "Jan  7 04:34:59.000123 host kernel: boom", "boom" },
    { "238090:Apr 21 05:10:19.741093 a.b.internal crio[13]: 2020-04-21T05:10:19Z [error] boom", "boom" },
    { "nodes/a/journal-12-Apr 21 05:10:19 host crio[13]: boom", "boom" },
    { "journal.log:12:I0421 05:10:19.1       1 a.go:1] boom", "boom" },
    { "INFO[2020-09-01T12:00:00Z] boom", "boom" },
    { "ERRO[0012] boom", "boom" },
    { "Sep  1 12:00:05.120: INFO: boom", "boom" },
    { "time=\"2020-09-01T12:00:05Z\" level=error msg=boom", "msg=boom" },
    { "[task 2025-02-12T02:47:22.359Z] 02:47:22     INFO -  boom", "boom" },
    { "2020-09-01 12:00:05,120 - WARNING - boom", "boom" },
    { "2016-10-28T16:33:11.218Z | TRACE  | boom", "boom" },
    { "[ERROR] :  boom", "boom" },
    { "06-20 13:36:06.599: E/Runtime(14): boom", "Runtime(<n>): boom" },
    { "fail [example.com/e2e/util.go:798]: boom", "boom" },
    { "src/main.c:3:14: error: boom", "error: boom" },
    { "    widget_test.go:40: boom", "boom" },
    { "error: boom" },
    { "Info about the widget" },
    { "ERRORS are bad" },
  };
  check_all (cases, G_N_ELEMENTS (cases));
  g_assert_true (prefix_read ("E0107 04:34:59.2 19 sync.go:190] a").is_error);
  g_assert_true (prefix_read ("[FATAL] a").is_error);
  g_assert_false (prefix_read ("I0107 04:34:59.2 19 sync.go:190] a").is_error);
}

static void
test_what_changes (void)
{
  static const char *const cases[][2] = {
    { "at 2026-07-29 06:30:18.188639499 +0000 UTC m=+59.7: gone", "at <time>: gone" },
    { "since Mon, 31 Aug 2020 21:57:06 -0400, or 2020-09-01", "since <time>, or <time>" },
    { "took 1h2m3.5s, then 250ms", "took <duration>, then <duration>" },
    { "dial 10.0.0.2:6443 and [fd00:1::a]:53 from 92:2c:97:18:64:4f",
      "dial <ip>:<n> and [<ip>]:<n> from <ip>" },
    { "uid 78425dc5-3104-11ea-9d03-12a298d70101 at 0xc00295ec80", "uid <id> at <id>" },
    { "sha256:de991faee828834bb95440fec3c866f9", "sha256:<id>" },
    { "pod/router-default-97bfd9685-dc5ms and dns-default-sdggz",
      "pod/router-default-<id> and dns-default-<id>" },
    { "web-4h25s web-24567 web-bbbbb", "web-<id> web-<id> web-<id>" },
    { "on ip-10-0-156-53.ec2.internal, node/tiny-box and master-0.lab.test",
      "on <node>, node/<node> and <node>" },
    { "etcd-ci-op-35dv244h-21ee2-zvlgv-master-0", "etcd-<node>" },
    { "to 4.6.0-0.nightly-2020-08-31-194600: v1.19.0-rc.2+f71a7ab.", "to <version>: <version>." },
    { "3 of 1234567 done, 12.5% in tmp48213", "<n> of <n> done, <n>% in tmp<n>" },
    { "k8s_web_vfk4v from registry.build09.example.com", "k8s_web_<id> from registry.build<n>.example.com" },
    { "token sha256~6twjzccgcj", "token sha256~<id>" },
    { "account storage7fk2xw9bqd", "account storage<id>" },
    { "in /home/ann/src/lib/parse/lexer.rs:190", "in <path>/parse/lexer.rs:<n>" },
    { "in C:\\bot\\src\\parse\\lexer.rs", "in <path>\\parse\\lexer.rs" },
    { "error: 3 nodes, 503 pods", "error: <n> nodes, <n> pods" },
  };
  check_all (cases, G_N_ELEMENTS (cases));
}

static void
test_what_stays (void)
{
  static const char *const cases[][2] = {
    { "operator kube-apiserver in openshift-kube-apiserver: alert KubePodNotReady" },
    { "exit status 137, code=5, errno 28, signal 9, HTTP 429" },
    { "the response was 503" },
    { "error E0277, x509, k8s, e2e, ipv6, utf8, br0, amd64, proxy-https, ovs-vsctl" },
    { "cannot open /var/run/openvswitch/br0.mgmt from quay.io" },
    { "std::vector::at in Base64EncoderV2Impl, a facade decade" },
    { "Größe überschritten: 容量不足" },
  };
  check_all (cases, G_N_ELEMENTS (cases));
}

static void
test_untidy (void)
{
  static const char *const cases[][2] = {
    { "\033[31mtimed\033[0m \t out\r", "timed out" },
    { "bad \xff byte", "bad ? byte" },
    { "pod \\\"web\\\" is gone", "pod \"web\" is gone" },
    { "\033[", "" },
    { "" },
  };
  check_all (cases, G_N_ELEMENTS (cases));

  g_autofree char *with_nul = normalise_line_dup ("a\0b", 3);
  g_assert_cmpstr (with_nul, ==, "a b");

  g_autoptr (GString) long_line = g_string_new ("x");
  while (long_line->len < 100 * MAX_LINE_READ)
    g_string_append (long_line, "é");
  g_autofree char *cut = normalise_line_dup (long_line->str, long_line->len);
  g_assert_cmpuint (strlen (cut), <=, MAX_LINE_READ);
  g_assert_true (g_utf8_validate (cut, -1, NULL));
}

static char *
generated_name (GRand *random, guint length)
{
  static const char alphabet[] = "bcdfghjklmnpqrstvwxz2456789";
  char *name = g_malloc0 (length + 1);
  for (guint i = 0; i < length; i++)
    name[i] = alphabet[g_rand_int_range (random, 0, strlen (alphabet))];
  return name;
}

/* A baseline line that was normalised differently now and then would look unusual. Suffixes that spell a word
 * do. */
static void
test_generated_names (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint odd = 0;
  for (guint i = 0; i < 20000; i++)
    {
      g_autofree char *hash = generated_name (random, 10), *suffix = generated_name (random, 5);
      g_autofree char *line =
          g_strdup_printf ("pod web-%s-%s_shop in ci-op-%s, dns-%s", hash, suffix, hash, suffix);
      g_autofree char *normalised = normalise_line_dup (line, -1);
      odd += !g_str_equal (normalised, "pod web-<id>_shop in ci-op-<id>, dns-<id>");
    }
  g_assert_cmpuint (odd, <=, 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/normalise/prefixes", test_prefixes);
  g_test_add_func ("/normalise/what-changes", test_what_changes);
  g_test_add_func ("/normalise/what-stays", test_what_stays);
  g_test_add_func ("/normalise/untidy", test_untidy);
  g_test_add_func ("/normalise/generated-names", test_generated_names);
  return g_test_run ();
}
