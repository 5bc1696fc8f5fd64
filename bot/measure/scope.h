/* A scope: the variants in which a fault strikes. It selects the jobs that have one of its values for each
 * variant in it, so the empty scope selects every job. */
#pragma once

#include "bot/model/tallies.h"

typedef struct
{
  char *variant;
  GStrv values;
} ScopeTerm;

typedef struct
{
  ScopeTerm *terms; /* in the order in which they were set */
  guint length;
} Scope;

/* An empty scope is `Scope scope = { 0 }`. */
void scope_clear (Scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scope, scope_clear)

/* Makes @variant the last term, and takes over @values. NULL takes the variant out of the scope. */
void scope_set (Scope *scope, const char *variant, GStrv values);
void scope_set_one (Scope *scope, const char *variant, const char *value);

/* Borrowed; NULL when @scope does not limit @variant. */
GStrv scope_values (const Scope *scope, const char *variant);

static inline gboolean
values_have (char *const *values, const char *value)
{
  return values != NULL && g_strv_contains ((const char *const *)values, value);
}

/* Whether @scope selects @job, judged without the variant @except, which may be NULL. */
gboolean scope_selects (const Scope *scope, const TallyJob *job, const char *except);

/* scope_selects() for each job. The caller frees it. */
gboolean *scope_jobs (const Scope *scope, const Tallies *tallies);

/* The same for another release's @tallies, whose job names and from-releases have other version numbers. */
gboolean *scope_jobs_of_other_release (const Scope *scope, const Tallies *tallies);

/* The variants that jobs have, without release and job, with those first that make the plainest scope.
 * The strings belong to @tallies. */
GPtrArray *variant_names (const Tallies *tallies);

typedef struct
{
  const char *value; /* belongs to the tallies */
  Count count;
} ValueCount;

int value_count_compare (gconstpointer a, gconstpointer b);

/* A ValueCount for each value of @variant among the jobs that the rest of @scope selects, by value. */
GArray *variant_counts (const Tallies *tallies, const Count *by_job, const Scope *scope, const char *variant);
