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
from_pattern (GStrv releases)
{
  g_autoptr (GString) choices = g_string_new (NULL);
  for (GStrv release = releases; *release != NULL; release++)
    {
      if (!version_is_valid (*release))
        return g_strdup ("^.*$");
      g_string_append_printf (choices, "%s%s", choices->len > 0 ? "|" : "", *release);
    }
  g_string_replace (choices, ".", "[.]", 0);
  if (choices->len == 0)
    return g_strdup ("^.*$");
  return g_strdup_printf (g_strv_length (releases) > 1 ? "^(%s)[.].*$" : "^%s[.].*$", choices->str);
}

/* Gives 1 on a cluster with any of @values. NULL unless each has a query. */
static char *
variant_query (const ImpactConfig *config, const ScopeTerm *term)
{
  g_autoptr (GString) sum = g_string_new (NULL);
  for (GStrv value = term->values; *value != NULL; value++)
    {
      const char *query = impact_promql (config, term->variant, *value);
      if (query == NULL)
        return NULL;
      g_autofree char *trimmed = g_strstrip (g_strdup (query));
      g_string_append_printf (sum, "%smax(%s)", sum->len > 0 ? " + " : "", trimmed);
    }
  return g_strv_length (term->values) > 1 ? g_strdup_printf ("clamp_max(%s, 1)", sum->str)
                                          : g_strdup (sum->str);
}

/* A variant with no query is left out, which widens the risk. Those about the update are in `from`. */
static char *
scope_query (const ImpactConfig *config, const Scope *scope, GPtrArray *unmatched)
{
  g_autoptr (GString) product = g_string_new (NULL);
  for (guint i = 0; i < scope->length; i++)
    {
      const ScopeTerm *term = &scope->terms[i];
      if (g_str_equal (term->variant, VARIANT_UPGRADE) || g_str_equal (term->variant, VARIANT_FROM_RELEASE))
        continue;
      g_autofree char *query = variant_query (config, term);
      if (query != NULL)
        g_string_append_printf (product, "%s%s", product->len > 0 ? " * " : "", query);
      else
        g_ptr_array_add (unmatched, term->variant);
    }
  return product->len > 0 ? g_strdup (product->str) : NULL;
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
last_affected_release (const char *first, const char *last, const GPtrArray *payloads)
{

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

static gboolean
check_facts (const EdgeFacts *facts, GError **error)
{
  const char *to = facts->given_to;
  if (to == NULL && (facts->last_affected == NULL || !version_is_valid (facts->last_affected)))
    return fail_with (error, ERROR_USAGE, "no run shows an affected version; name one with --to");
  if (to != NULL && !version_is_valid (to))
    return fail_with (error, ERROR_USAGE, "--to must be a version such as 4.6.1, not \"%s\"", to);
  if (to != NULL && is_nightly (to))
    return fail_with (error, ERROR_USAGE, "--to must be a release such as 4.6.1, not the nightly %s", to);
  if (facts->given_url != NULL && !is_https (facts->given_url))
    return fail_with (error, ERROR_USAGE, "--url must be an https URL, not \"%s\"", facts->given_url);
  return TRUE;
}

BlockedEdge *
blocked_edge_draft (const ImpactConfig *config, const EdgeFacts *facts, GError **error)
{
  if (!check_facts (facts, error))
    return NULL;

  const char *url = facts->given_url != NULL ? facts->given_url : facts->url;
  BlockedEdge *edge = g_new0 (BlockedEdge, 1);
  edge->to = facts->given_to != NULL
                 ? facts->given_to
                 : last_affected_release (facts->first_affected, facts->last_affected, facts->payloads);
  edge->name = risk_name (facts->summary, facts->bug);
  edge->file =
      g_strdup_printf ("blocked-edges/%s-%s.yaml", edge->to != NULL ? edge->to : "VERSION", edge->name);
  edge->from = from_pattern (facts->from_releases);
  edge->url = is_https (url) ? url : NULL;
  edge->fixed_in = version_compare (facts->fixed_in, edge->to) > 0 ? facts->fixed_in : NULL;
  edge->unmatched_variants = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  edge->promql = scope_query (config, facts->scope, edge->unmatched_variants);
  return edge;
}

void
blocked_edge_free (BlockedEdge *edge)
{
  g_free (edge->file);
  g_free (edge->name);
  g_free (edge->from);
  g_free (edge->promql);
  g_ptr_array_unref (edge->unmatched_variants);
  g_free (edge);
}
