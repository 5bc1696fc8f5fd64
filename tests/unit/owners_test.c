#include "bot/suspects/owners.h"

static const char CONFIG[] =
    "state_dir: .\n"
    "components:\n"
    "- {name: DNS, repos: [org/dns], namespaces: [site-dns], operators: [dns], tests: ['[sig-dns]*slow']}\n"
    "- {name: Registry, operators: [image-registry]}\n";

typedef struct
{
  Config *config;
  Owners *owners;
} Fixture;

static void
set_up (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  g_autoptr (GError) error = NULL;
  fixture->config = config_parse (CONFIG, strlen (CONFIG), "regbot.yaml", &error);
  g_assert_no_error (error);
  fixture->owners = owners_new (fixture->config);
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  owners_free (fixture->owners);
  config_unref (fixture->config);
}

static void
test_mentions (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  static const char *const cases[][2] = {
    { "pod a in site-dns, and again ns/site-dns", "site-dns " },
    { "pod \"a_site-dns(1234)\"", "site-dns " },
    { "site-dns-canary and my-site-dns", "" },
    { "clusteroperator/dns, then Cluster operator image-registry", "dns image-registry " },
    { "operator \"dns\" is degraded", "dns " },
    { "the DNS operator", "dns " },
    { "deployment cluster-image-registry-operator", "image-registry " },
    { "a dns lookup failed", "" },
    { "example.com/org/dns/pkg/a.go:3 and org/dns-two", "org/dns " },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GArray) mentions = owners_mentioned (fixture->owners, cases[i][0]);
      g_autoptr (GString) names = g_string_new (NULL);
      for (guint j = 0; j < mentions->len; j++)
        g_string_append_printf (names, "%s ", g_array_index (mentions, OwnerMention, j).name);
      g_assert_cmpstr (names->str, ==, cases[i][1]);
    }
}

static void
test_tests (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  static const char *const cases[][2] = {
    { "[bz-Other] [sig-dns] lookups are not slow", "DNS" },
    { "[sig-dns] lookups work", NULL },
    { "[bz-registry] stays up", "Registry" },
    { "[Jira:\"Networking / router\"] serves", "Networking" },
    { "[Jira:Node] drains", "Node" },
    { "[bz-Unknown] fails", NULL },
    { "[bz-", NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (owners_of_test (fixture->owners, cases[i][0]), ==, cases[i][1]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/owners/mentions", Fixture, NULL, set_up, test_mentions, tear_down);
  g_test_add ("/owners/tests", Fixture, NULL, set_up, test_tests, tear_down);
  return g_test_run ();
}
