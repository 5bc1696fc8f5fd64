#include "bot/impact/blocked_edge.h"

#include "bot/model/payload.h"
#include "bot/model/run.h"
#include "bot/model/version.h"
#include "bot/util/error.h"

#define MAX_NAME_WORDS 6

/* The summary's first words, run together with capitals. */
static char *
risk_name (const char *summary, gint64 bug)
{
  g_auto (GStrv) words = g_regex_split_simple ("[^A-Za-z0-9]+", summary, 0, 0);
  GString *name = g_string_new (NULL);
  int used = 0;
  for (GStrv word = words; *word != NULL && used < MAX_NAME_WORDS; word++)
    if (g_ascii_isalpha (**word))
      {
        g_string_append_printf (name, "%c%s", g_ascii_toupper (**word), *word + 1);
        used++;
      }
  if (name->len == 0)
    g_string_printf (name, "Bug%" G_GINT64_FORMAT, bug);
  return g_string_free (name, FALSE);
}

/* Any version of the releases that the upgrades in scope start from. ".*" also takes the +arch suffix. */
static char *
from_pattern (json_object *releases)
{
  g_autoptr (GString) choices = g_string_new (NULL);
  JSON_FOREACH (release, releases)
    {
      if (!version_is_valid (json_object_get_string (release)))
        return g_strdup ("^.*$");
      g_string_append_printf (choices, "%s%s", choices->len > 0 ? "|" : "", json_object_get_string (release));
    }
  g_string_replace (choices, ".", "[.]", 0);
  if (choices->len == 0)
    return g_strdup ("^.*$");
  return g_strdup_printf (json_length (releases) > 1 ? "^(%s)[.].*$" : "^%s[.].*$", choices->str);
}

/* Gives 1 on a cluster with any of @values. NULL unless each has a query. */
static char *
variant_query (json_object *queries, json_object *values)
{
  g_autoptr (GString) sum = g_string_new (NULL);
  JSON_FOREACH (value, values)
    {
      const char *query = json_get_string (queries, json_object_get_string (value));
      if (query == NULL)
        return NULL;
      g_autofree char *trimmed = g_strstrip (g_strdup (query));
      g_string_append_printf (sum, "%smax(%s)", sum->len > 0 ? " + " : "", trimmed);
    }
  return json_length (values) > 1 ? g_strdup_printf ("clamp_max(%s, 1)", sum->str) : g_strdup (sum->str);
}

/* A variant with no query is left out, which widens the risk. Those about the update are in `from`. */
static void
put_promql (json_object *edge, const ImpactConfig *config, json_object *scope)
{
  g_autoptr (GString) product = g_string_new (NULL);
  json_object *unmatched = json_put_array (edge, "unmatched_variants");
  json_object_object_foreach (scope, variant, values)
    {
      if (g_str_equal (variant, VARIANT_UPGRADE) || g_str_equal (variant, VARIANT_FROM_RELEASE))
        continue;
      g_autofree char *query = variant_query (json_get (config->promql, variant), values);
      if (query != NULL)
        g_string_append_printf (product, "%s%s", product->len > 0 ? " * " : "", query);
      else
        json_append_string (unmatched, variant);
    }
  json_put_string (edge, "promql", product->len > 0 ? product->str : NULL);
}

/* A JSON string is a YAML scalar too, and stays on one line. */
static void
put_scalars (json_object *edge)
{
  static const char *const keys[] = { "to", "from", "url", "name", "message", "fixed_in", "promql" };
  json_object *yaml = json_put_object (edge, "yaml");
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (json_get (edge, keys[i]) != NULL)
      json_put_string (yaml, keys[i], json_format (json_get (edge, keys[i])));
}

static gboolean
is_https (const char *url)
{
  return url != NULL && g_str_has_prefix (url, "https://") && g_uri_is_valid (url, G_URI_FLAGS_NONE, NULL);
}

/* No cluster is offered an update to a dated build, so the graph has no edge to one. */
static gboolean
is_nightly (const char *name)
{
  g_autoptr (Payload) payload = payload_new (name, "");
  return payload->created != 0;
}

/* The rate's last payload; or if that is a nightly, the highest release that was made of one in the rate. */
static const char *
last_affected_release (json_object *rate, const GPtrArray *payloads)
{
  const char *first = json_get_string (rate, "from"), *last = json_get_string (rate, "to");
  if (!is_nightly (last))
    return last;

  const char *highest = NULL;
  for (guint i = 0; payloads != NULL && i < payloads->len; i++)
    {
      const Payload *payload = payloads->pdata[i];
      gboolean is_affected = payload->promoted_from != NULL
                             && version_compare (first, payload->promoted_from) <= 0
                             && version_compare (payload->promoted_from, last) <= 0;
      if (is_affected && !is_nightly (payload->name) && version_compare (payload->name, highest) > 0)
        highest = payload->name;
    }
  return highest;
}

json_object *
blocked_edge_draft (const ImpactConfig *config, json_object *facts, EdgeOptions options, const char *message,
                    GError **error)
{
  json_object *rate = json_get (facts, "rate");
  const char *to = options.to != NULL ? options.to : json_get_string (rate, "to");
  const char *url = options.url != NULL ? options.url : json_get_string (facts, "url");
  if (options.to == NULL && (to == NULL || !version_is_valid (to) || json_get_int (rate, "matched") == 0))
    return fail_null_with (error, ERROR_USAGE, "no run shows an affected version; name one with --to");
  if (!version_is_valid (to))
    return fail_null_with (error, ERROR_USAGE, "--to must be a version such as 4.6.1, not \"%s\"", to);
  if (options.to != NULL && is_nightly (to))
    return fail_null_with (error, ERROR_USAGE, "--to must be a release such as 4.6.1, not the nightly %s",
                           to);
  if (options.url != NULL && !is_https (url))
    return fail_null_with (error, ERROR_USAGE, "--url must be an https URL, not \"%s\"", url);

  if (options.to == NULL)
    to = last_affected_release (rate, options.payloads);
  g_autofree char *name = risk_name (json_get_string (facts, "summary"), json_get_int (facts, "bug"));
  g_autofree char *from = from_pattern (json_get (json_get (facts, "updates"), "from_releases"));
  g_autofree char *file = g_strdup_printf ("blocked-edges/%s-%s.yaml", to != NULL ? to : "VERSION", name);
  json_object *edge = json_object_new_object ();
  json_put_string (edge, "file", file);
  json_put_string (edge, "to", to);
  json_put_string (edge, "from", from);
  json_put_string (edge, "url", is_https (url) ? url : NULL);
  json_put_string (edge, "name", name);
  json_put_string (edge, "message", message);
  json_put_string (edge, "fixed_in", version_compare (options.fixed_in, to) > 0 ? options.fixed_in : NULL);
  put_promql (edge, config, json_get (facts, "scope"));
  put_scalars (edge);
  return edge;
}
