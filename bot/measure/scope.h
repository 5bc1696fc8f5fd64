/* The variants in which a fault strikes. A scope is {variant: [value]}, and selects the jobs that have one of
 * the values for each variant in it. The empty scope selects every job. */
#pragma once

#include "bot/measure/stats.h"
#include "bot/model/tallies.h"

/* The value of a variant that a job does not have. */
#define VARIANT_UNSET "unset"

/* The smallest scope that explains the matches in @by_job, which has a Count for each job of @tallies. */
json_object *scope_find (const Tallies *tallies, const Count *by_job);

/* Whether @scope selects @job, judged without the variant @except, which may be NULL. */
gboolean scope_selects (json_object *scope, const TallyJob *job, const char *except);

/* scope_selects() for each job. The caller frees it. */
gboolean *scope_jobs (json_object *scope, const Tallies *tallies);

/* The same for another release's @tallies, whose job names and from-releases have other version numbers. */
gboolean *scope_jobs_of_other_release (json_object *scope, const Tallies *tallies);

/* [{variant, values}], the form that templates can walk. */
json_object *scope_to_list (json_object *scope);

/* Whether the array @values holds @value. */
gboolean scope_values_have (json_object *values, const char *value);

const char *job_variant (const TallyJob *job, const char *variant);

/* The variants that jobs have, without release and job, with those first that make the plainest scope.
 * The strings belong to @tallies. */
GPtrArray *variant_names (const Tallies *tallies);

typedef struct
{
  const char *value; /* belongs to the tallies */
  Count count;
} ValueCount;

/* A ValueCount for each value of @variant among the jobs that the rest of @scope selects, by value. */
GArray *variant_counts (const Tallies *tallies, const Count *by_job, json_object *scope, const char *variant);
