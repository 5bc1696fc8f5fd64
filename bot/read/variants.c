#include "bot/read/variants.h"

#include "bot/config/variants.h"

#include <string.h>

#define MAX_RELEASE_DIGITS 4

struct VariantRules
{
  GPtrArray *rules;
  GPtrArray *regexes;
};

typedef struct
{
  int major;
  int minor;
} Release;

/* The releases that a run involves. */
typedef struct
{
  Release lowest;
  Release highest;
  int count; /* different ones, but any number above two may stand for any other */
} ReleaseSpan;

VariantRules *
variant_rules_new (GPtrArray *rules)
{
  VariantRules *compiled = g_new (VariantRules, 1);
  compiled->rules = rules;
  compiled->regexes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_regex_unref);
  for (guint i = 0; i < rules->len; i++)
    g_ptr_array_add (compiled->regexes, variant_config_compile (rules->pdata[i], NULL));
  return compiled;
}

void
variant_rules_free (VariantRules *rules)
{
  g_ptr_array_unref (rules->regexes);
  g_free (rules);
}

static int
release_compare (Release a, Release b)
{
  return a.major != b.major ? a.major - b.major : a.minor - b.minor;
}

/* Reads N.M at the start of @text, which may be NULL. */
static gboolean
release_read (const char *text, Release *out_release)
{
  gsize major = text ? strspn (text, G_CSET_DIGITS) : 0;
  gsize minor = major > 0 && text[major] == '.' ? strspn (text + major + 1, G_CSET_DIGITS) : 0;
  if (minor == 0 || MAX (major, minor) > MAX_RELEASE_DIGITS)
    return FALSE;
  *out_release = (Release){ g_ascii_strtoll (text, NULL, 10), g_ascii_strtoll (text + major + 1, NULL, 10) };
  return TRUE;
}

static void
span_add (ReleaseSpan *span, Release release)
{
  if (span->count == 0)
    *span = (ReleaseSpan){ release, release, 1 };
  if (release_compare (release, span->lowest) == 0 || release_compare (release, span->highest) == 0)
    return;

  span->count++;
  if (release_compare (release, span->lowest) < 0)
    span->lowest = release;
  if (release_compare (release, span->highest) > 0)
    span->highest = release;
}

static ReleaseSpan
span_of_run (const Run *run)
{
  ReleaseSpan named = { 0 };
  Release release;
  for (const char *at = run->job; *at != '\0'; at += MAX (strspn (at, G_CSET_DIGITS "."), 1))
    if (release_read (at, &release))
      span_add (&named, release);

  /* Payloads built for one test are versioned 0.0. */
  ReleaseSpan tested = { 0 };
  if (!release_read (run->payload, &release) || (release.major == 0 && release.minor == 0))
    return named;
  span_add (&tested, release);

  /* A job that upgrades several times records only one step. */
  if (release_read (run->from_payload, &release) && named.count <= 2)
    span_add (&tested, release);
  else if (named.count > 1)
    return named;
  return tested;
}

static const char *
span_step (const ReleaseSpan *span)
{
  if (span->count <= 1)
    return "micro";
  if (span->count == 2 && span->lowest.major != span->highest.major)
    return "major";
  return span->count == 2 && span->highest.minor - span->lowest.minor == 1 ? "minor" : "multi";
}

static void
put_release (json_object *facts, const char *key, Release release)
{
  g_autofree char *text = g_strdup_printf ("%d.%d", release.major, release.minor);
  json_put_string (facts, key, text);
}

static json_object *
facts_of_run (const Run *run)
{
  ReleaseSpan span = span_of_run (run);
  json_object *facts = json_object_new_object ();
  json_put_string (facts, "job", run->job);
  json_put_string (facts, "payload", run->payload);
  json_put_string (facts, "from_payload", run->from_payload);
  json_put_string (facts, "step", span_step (&span));
  if (span.count > 0)
    {
      put_release (facts, "lowest", span.lowest);
      put_release (facts, "highest", span.highest);
    }
  return facts;
}

/* Replaces each {name}; one that is not set becomes nothing. */
static char *
fill (const char *template, json_object *facts, const Run *run)
{
  GString *text = g_string_new (NULL);
  const char *opening, *closing;
  while ((opening = strchr (template, '{')) != NULL && (closing = strchr (opening, '}')) != NULL)
    {
      g_autofree char *name = g_strndup (opening + 1, closing - opening - 1);
      const char *value = json_get (facts, name) ? json_get_string (facts, name) : run_variant (run, name);
      g_string_append_len (text, template, opening - template);
      g_string_append (text, value ? value : "");
      template = closing + 1;
    }
  return g_string_free (g_string_append (text, template), FALSE);
}

static void
apply_rule (const VariantConfig *rule, const GRegex *regex, json_object *facts, Run *run)
{
  g_autofree char *text = fill (rule->text, facts, run);
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_utf8_validate (text, -1, NULL) || !g_regex_match (regex, text, 0, &match))
    return;

  g_autofree char *expanded = g_match_info_expand_references (match, rule->value, NULL);
  g_autofree char *value = fill (expanded, facts, run);
  if (*value != '\0')
    json_put_string (run->variants, rule->variant, value);
}

void
variant_rules_apply (const VariantRules *rules, Run *run)
{
  g_autoptr (json_object) facts = facts_of_run (run);
  for (guint i = 0; i < rules->rules->len; i++)
    {
      const VariantConfig *rule = rules->rules->pdata[i];
      if (run_variant (run, rule->variant) == NULL)
        apply_rule (rule, rules->regexes->pdata[i], facts, run);
    }
}
