#include "bot/read/secrets.h"

#include <string.h>

#define M SECRET_MASK
#define RANDOM "Zm9vYmFy0123456789abcdEFGHijklMNOPqrstUV"
#define BEGIN                                                                                                \
  "-----BEGIN RSA PRIVATE "                                                                                  \
  "KEY-----"
#define END                                                                                                  \
  "-----END RSA PRIVATE "                                                                                    \
  "KEY-----"

static void
assert_masked (const char *text, const char *expected)
{
  g_autofree char *masked = secrets_mask (text);
  g_assert_cmpstr (masked, ==, expected);
}

static void
test_masks (void)
{
  static const char *const cases[][2] = {
    { "+ export DB_PASSWORD=hunter two", "+ export DB_PASSWORD=" M " two" },
    { "password = 'two words' next", "password = '" M "' next" },
    { "{\"client_secret\":\"abc\",\"id\":1}", "{\"client_secret\":\"" M "\",\"id\":1}" },
    { "msg=\"{\\\"token\\\": \\\"abc\\\"}\"", "msg=\"{\\\"token\\\": \\\"" M "\\\"}\"" },
    { "users:\n  token: abcdef\nnext", "users:\n  token: " M "\nnext" },
    { "user: \"kubeadmin\", and password: \"a-b-c\"", "user: \"kubeadmin\", and password: \"" M "\"" },
    { "logging in with token: a1b2c3d4e5 as admin", "logging in with token: " M " as admin" },
    { "oc login --token abcdef --server x", "oc login --token " M " --server x" },
    { "AWS_SECRET_ACCESS_KEY=" RANDOM, "AWS_SECRET_ACCESS_KEY=" M },
    { "DB_PASS=hunter2 MYSQL_PWD='a b' x", "DB_PASS=" M " MYSQL_PWD='" M "' x" },
    { "SIGNING_KEY=" RANDOM " make", "SIGNING_KEY=" M " make" },
    { "+ oc login -u kubeadmin -p AbCdE-fGhIj host:6443", "+ oc login -u kubeadmin -p " M " host:6443" },
    { "sshpass -p 'a b' ssh -p 22 host", "sshpass -p '" M "' ssh -p 22 host" },
    { "<password>hunter2</password>", "<password>" M "</password>" },
    { "clone https://" RANDOM "@git.example.com/a", "clone https://" M "@git.example.com/a" },
    { "SECRET_KEY_BASE=" RANDOM, "SECRET_KEY_BASE=" M },
    { "X-BUGZILLA-API-KEY: abc", "X-BUGZILLA-API-KEY: " M },
    { "{\"auths\":{\"quay.io\":{\"auth\":\"dXNlcjpwYXNz\"}}}",
      "{\"auths\":{\"quay.io\":{\"auth\":\"" M "\"}}}" },
    { "  .dockerconfigjson: " RANDOM, "  .dockerconfigjson: " M },
    { "client-key-data: " RANDOM "==", "client-key-data: " M },
    { "echo eyJhdXRocyI6" RANDOM " | base64 -d", "echo " M " | base64 -d" },
    { "-H 'Authorization: Basic dXNlcjpw' -v", "-H 'Authorization: Basic " M "' -v" },
    { "sent Bearer " RANDOM, "sent Bearer " M },
    { "Set-Cookie: session=abc; Path=/", "Set-Cookie: session=" M },
    { "clone https://bot:p@ss@git.example.com/a@b", "clone https://bot:" M "@git.example.com/a@b" },
    { "curl -u bot:hunter2 host", "curl -u bot:" M " host" },
    { "GET /a?X-Amz-Signature=" RANDOM "&b=1", "GET /a?X-Amz-Signature=" M "&b=1" },
    { "got eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhIn0." RANDOM ".", "got " M "." },
    { "as sha256~" RANDOM, "as sha256~" M },
    { "with ghp"
      "_" RANDOM " and AKIA"
      "ABCDEFGHIJKLMNOP",
      "with " M " and " M },
    { BEGIN "\n" RANDOM "\n12:00 " RANDOM "\nab==\n" END "\nnext",
      BEGIN "\n" M "\n" M "\n" M "\n" END "\nnext" },
    { "\"" BEGIN "\\n" RANDOM "\\n" END "\\n\"", "\"" BEGIN M END "\\n\"" },
    { "[cut]\n" RANDOM "\nab==\n" END, "[cut]\n" M "\n" M "\n" END },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_masked (cases[i][0], cases[i][1]);
}

static void
test_leaves_errors_alone (void)
{
  static const char *const cases[] = {
    "failed to get token: connection refused",
    "invalid bearer token: expired",
    "secret \"serving-cert\" not found",
    "Couldn't get secret openshift-dns/metrics-tls: timed out",
    "\"No sandbox\" secret=\"openshift-dns/metrics-tls\"",
    "automountServiceAccountToken: false",
    "PASSWORD=$PASSWORD token=\"\" secretName: tls",
    "password=[masked] again",
    "pull https://registry:5000/a@sha256:0123 from asia-east1",
    "conflict on secrets \"capi-token\": the object has been modified",
    "cloud-credential 4.18.0-0.nightly True",
    "container=prod-bearer-token pod=a-12345678 expandSecret=on --upload-secret=/secrets/key.json",
    "python -u D:\\build\\run.py",
    "[sig-auth] tokens expire",
    "TESTS_PASS=12 OLD_PWD=/home/ci SORT_KEY=name SSH_KEY=/etc/keys/id_ed25519_for_the_runner",
    "docker login -u ci -p $PASSWORD; clone ssh://git@git.example.com/a",
    "-----BEGIN CERTIFICATE-----\nZm9vYmFy0123456789abcdEFGHijklMNOPqrstUV\n-----END CERTIFICATE-----",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_masked (cases[i], cases[i]);
}

static void
test_a_key_spans_pieces_and_ends_without_its_end (void)
{
  static const char *const pieces[] = { BEGIN "\n" RANDOM "\n", RANDOM "\n", "ab==\n", "error: cut\n" };
  SecretState state = { 0 };
  g_autoptr (GString) out = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
    secrets_mask_append (&state, pieces[i], strlen (pieces[i]), out);
  g_assert_cmpstr (out->str, ==, BEGIN "\n" M "\n" M "\n" M "\nerror: cut\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/secrets/masks", test_masks);
  g_test_add_func ("/secrets/leaves-errors-alone", test_leaves_errors_alone);
  g_test_add_func ("/secrets/key-spans-pieces", test_a_key_spans_pieces_and_ends_without_its_end);
  return g_test_run ();
}
