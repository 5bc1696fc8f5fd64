/* Tallies of a made-up release, for tests of the measurements. Each test file uses only some of this. */
#pragma once

#include "bot/measure/measurements.h"
#include "bot/measure/scope.h"
#include "bot/util/clock.h"

#define PAYLOADS 56
#define PAYLOAD_INTERVAL (12 * HOUR)
#define RELEASE_END (PAYLOADS * PAYLOAD_INTERVAL)

typedef struct
{
  const char *where; /* a scope in JSON, with ' for " */
  double rate;
  int from;
  int until; /* 0: to the end */
} SimulatedFault;

static inline json_object *
parse_quoted (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');
  json_object *value = json_parse (json, -1, NULL);
  g_assert_nonnull (value);
  return value;
}

static inline Scope
scope_parse (const char *text)
{
  g_autoptr (json_object) parsed = parse_quoted (text);
  Scope scope = { 0 };
  json_object_object_foreach (parsed, variant, values)
    if (values != NULL)
      scope_set (&scope, variant, json_get_strings (parsed, variant));
  return scope;
}

static inline void
assert_scope (const Scope *scope, const char *expected)
{
  g_auto (Scope) wanted = scope_parse (expected);
  g_assert_cmpuint (scope->length, ==, wanted.length);
  for (guint i = 0; i < wanted.length; i++)
    g_assert_cmpstrv (scope_values (scope, wanted.terms[i].variant), wanted.terms[i].values);
}

static inline Tallies *
release_new (void)
{
  Tallies *tallies = tallies_new ();
  for (int i = 0; i < PAYLOADS; i++)
    {
      g_autofree char *name = g_strdup_printf ("p%d", i);
      tallies_add_step (tallies, name, "nightly", i * PAYLOAD_INTERVAL);
    }
  return tallies;
}

/* A job with @runs on every @stride-th payload. */
static inline void
release_add_job (Tallies *tallies, const char *variants, int runs, int stride)
{
  g_autoptr (json_object) parsed = parse_quoted (variants);
  int job = tallies_add_job (tallies, variants, parsed);
  for (int step = 0; step < PAYLOADS; step += stride)
    g_array_append_vals (tallies->cells, &(Cell){ tallies->cells->len + 1, job, step, NULL, runs }, 1);
}

/* Three platforms, two networks and three kinds of upgrade, without minor upgrades on gcp. */
static inline Tallies *
release_with_matrix (int runs)
{
  static const char *const platforms[] = { "aws", "gcp", "azure" }, *const networks[] = { "sdn", "ovn" };
  static const char *const upgrades[] = { "'none'", "'micro','from_release':'4.6'",
                                          "'minor','from_release':'4.5'" };
  Tallies *tallies = release_new ();
  for (int i = 0; i < 3 * 2 * 3; i++)
    {
      g_autofree char *variants = g_strdup_printf ("{'platform':'%s','network':'%s','upgrade':%s}",
                                                   platforms[i / 6], networks[i / 3 % 2], upgrades[i % 3]);
      if (strstr (variants, "gcp") == NULL || strstr (variants, "minor") == NULL)
        release_add_job (tallies, variants, runs, 1);
    }
  return tallies;
}

/* Strikes the runs that nothing has struck yet: as the subject, or as another fault that fails its test. */
static inline void
release_strike (Tallies *tallies, GRand *random, SimulatedFault fault, gboolean is_subject)
{
  g_auto (Scope) where = scope_parse (fault.where);
  g_autofree gboolean *jobs = scope_jobs (&where, tallies);
  Selection exposed = { { fault.from, fault.until > 0 ? fault.until : PAYLOADS }, jobs };
  FOREACH_CELL (cell, tallies)
    if (selection_has (&exposed, cell))
      for (int left = cell->runs - cell->matched - cell->inconclusive; left > 0; left--)
        *(is_subject ? &cell->matched : &cell->inconclusive) += g_rand_double (random) < fault.rate;
}

static inline void
release_ship_fix (Tallies *tallies, int step)
{
  FOREACH_CELL (cell, tallies)
    cell->code = cell->step >= step ? CODE_FIXED : CODE_UNFIXED;
}

/* The matrix with one fault in it. */
static inline Tallies *
release_with_fault (SimulatedFault fault, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Tallies *tallies = release_with_matrix (2);
  release_strike (tallies, random, fault, TRUE);
  return tallies;
}
