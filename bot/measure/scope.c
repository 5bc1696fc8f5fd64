#include "bot/measure/scope.h"

void
scope_clear (Scope *scope)
{
  for (guint i = 0; i < scope->length; i++)
    {
      g_free (scope->terms[i].variant);
      g_strfreev (scope->terms[i].values);
    }
  g_free (scope->terms);
  *scope = (Scope){ 0 };
}

void
scope_set (Scope *scope, const char *variant, GStrv values)
{
  Scope rest = { g_new (ScopeTerm, scope->length + 1) };
  for (guint i = 0; i < scope->length; i++)
    if (!g_str_equal (scope->terms[i].variant, variant))
      rest.terms[rest.length++] = (ScopeTerm){ g_steal_pointer (&scope->terms[i].variant),
                                               g_steal_pointer (&scope->terms[i].values) };
  if (values != NULL)
    rest.terms[rest.length++] = (ScopeTerm){ g_strdup (variant), values };
  scope_clear (scope);
  *scope = rest;
}

void
scope_set_one (Scope *scope, const char *variant, const char *value)
{
  scope_set (scope, variant, g_strdupv ((char *[]){ (char *)value, NULL }));
}

GStrv
scope_values (const Scope *scope, const char *variant)
{
  for (guint i = 0; i < scope->length; i++)
    if (g_str_equal (scope->terms[i].variant, variant))
      return scope->terms[i].values;
  return NULL;
}

gboolean
scope_selects (const Scope *scope, const TallyJob *job, const char *except)
{
  for (guint i = 0; i < scope->length; i++)
    {
      const ScopeTerm *term = &scope->terms[i];
      if (g_strcmp0 (term->variant, except) != 0
          && !values_have (term->values, job_variant (job, term->variant)))
        return FALSE;
    }
  return TRUE;
}

gboolean *
scope_jobs (const Scope *scope, const Tallies *tallies)
{
  gboolean *selected = g_new (gboolean, tallies->jobs->len + 1);
  for (guint i = 0; i < tallies->jobs->len; i++)
    selected[i] = scope_selects (scope, tallies_job (tallies, i), NULL);
  return selected;
}

static gboolean
equal_but_for_numbers (const char *a, const char *b)
{
  for (;; a++, b++)
    {
      a += strspn (a, "0123456789");
      b += strspn (b, "0123456789");
      if (*a != *b || *a == '\0')
        return *a == *b;
    }
}

static gboolean
term_fits_other_release (const ScopeTerm *term, const TallyJob *job)
{
  gboolean versioned =
      g_str_equal (term->variant, VARIANT_JOB) || g_str_equal (term->variant, VARIANT_FROM_RELEASE);
  const char *own = job_variant (job, term->variant);
  for (GStrv value = term->values; *value != NULL; value++)
    if (versioned ? equal_but_for_numbers (*value, own) : g_str_equal (*value, own))
      return TRUE;
  return FALSE;
}

static gboolean
selects_in_other_release (const Scope *scope, const TallyJob *job)
{
  for (guint i = 0; i < scope->length; i++)
    if (!term_fits_other_release (&scope->terms[i], job))
      return FALSE;
  return TRUE;
}

gboolean *
scope_jobs_of_other_release (const Scope *scope, const Tallies *tallies)
{
  gboolean *selected = g_new (gboolean, tallies->jobs->len + 1);
  for (guint i = 0; i < tallies->jobs->len; i++)
    selected[i] = selects_in_other_release (scope, tallies_job (tallies, i));
  return selected;
}

/* The from-release comes last: where it selects the same runs as the kind of upgrade, that says more. */
static int
variant_rank (const char *variant)
{
  static const char *const first[] = { VARIANT_UPGRADE, VARIANT_PLATFORM, VARIANT_NETWORK,
                                       VARIANT_ARCHITECTURE, VARIANT_TOPOLOGY };
  for (guint i = 0; i < G_N_ELEMENTS (first); i++)
    if (g_str_equal (variant, first[i]))
      return i;
  return G_N_ELEMENTS (first) + g_str_equal (variant, VARIANT_FROM_RELEASE);
}

static int
compare_variants (gconstpointer a, gconstpointer b)
{
  const char *first = *(const char *const *)a, *second = *(const char *const *)b;
  int order = variant_rank (first) - variant_rank (second);
  return order != 0 ? order : strcmp (first, second);
}

GPtrArray *
variant_names (const Tallies *tallies)
{
  GPtrArray *names = g_ptr_array_new ();
  for (guint i = 0; i < tallies->jobs->len; i++)
    for (GStrv name = tallies_job (tallies, i)->variants; *name != NULL; name++)
      if (!g_str_equal (*name, VARIANT_RELEASE) && !g_str_equal (*name, VARIANT_JOB)
          && !g_ptr_array_find_with_equal_func (names, *name, g_str_equal, NULL))
        g_ptr_array_add (names, *name);
  g_ptr_array_sort (names, compare_variants);
  return names;
}

int
value_count_compare (gconstpointer a, gconstpointer b)
{
  return strcmp (((const ValueCount *)a)->value, ((const ValueCount *)b)->value);
}

GArray *
variant_counts (const Tallies *tallies, const Count *by_job, const Scope *scope, const char *variant)
{
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (ValueCount));
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      ValueCount job = { job_variant (tallies_job (tallies, i), variant), by_job[i] };
      if (job.count.runs > 0 && scope_selects (scope, tallies_job (tallies, i), variant))
        g_array_append_val (jobs, job);
    }
  g_array_sort (jobs, value_count_compare);

  GArray *values = g_array_new (FALSE, FALSE, sizeof (ValueCount));
  for (guint i = 0; i < jobs->len; i++)
    {
      ValueCount *job = &g_array_index (jobs, ValueCount, i);
      ValueCount *last = i > 0 ? &g_array_index (values, ValueCount, values->len - 1) : NULL;
      if (last != NULL && g_str_equal (last->value, job->value))
        last->count = count_plus (last->count, job->count);
      else
        g_array_append_val (values, *job);
    }
  return values;
}
