#include "bot/views/payload_jobs.h"

#include "bot/facts/aggregate.h"
#include "bot/model/run_rule.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/error.h"
#include "bot/util/glob.h"
#include "bot/views/runs.h"

typedef struct
{
  Bot *bot;
  GPtrArray *runs;       /* on the payload */
  GHashTable *listed;    /* the jobs of those that a row has */
  GStrv aggregate_names; /* of the payload's checks */
} JobListing;

static Count
count_failures (const GPtrArray *runs)
{
  Count count = { 0 };
  for (guint i = 0; i < runs->len; i++)
    count = count_plus (count, run_result_count (((Run *)runs->pdata[i])->result));
  return count;
}

static const char *
state_of (const GPtrArray *runs)
{
  Count count = count_failures (runs);
  if (count.runs == 0)
    return "aborted";
  return count.matched > 0 ? "failed" : "succeeded";
}

/* The children of the aggregated job @name, whose own @run may be NULL. */
static GPtrArray *
find_children (const JobListing *listing, const char *name, const Run *run, json_object *row, GError **error)
{
  g_autoptr (GPtrArray) named =
      run != NULL ? aggregate_children (listing->bot, run, listing->runs, error) : g_ptr_array_new ();
  if (named == NULL)
    return NULL;
  if (named->len > 0)
    {
      json_put_string (row, "children", "named");
      return g_steal_pointer (&named);
    }

  GPtrArray *guessed =
      aggregate_children_by_name (listing->bot->config, name, listing->aggregate_names, listing->runs);
  json_put_string (row, "children", guessed->len > 0 ? "guessed" : NULL);
  return guessed;
}

static void
note_listed (JobListing *listing, const GPtrArray *runs)
{
  for (guint i = 0; i < runs->len; i++)
    g_hash_table_add (listing->listed, g_strdup (((Run *)runs->pdata[i])->job));
}

/* @own are the stored runs of the job in @row. */
static gboolean
explain_row (JobListing *listing, GPtrArray *own, json_object *row, GError **error)
{
  const char *name = json_get_string (row, "name");
  const Run *first = own->len > 0 ? own->pdata[0] : NULL;
  gboolean is_aggregate = first != NULL
                              ? first->kind == RUN_AGGREGATE
                              : g_strv_contains ((const char *const *)listing->aggregate_names, name);
  json_put (row, "children", NULL);
  g_autoptr (GPtrArray) children =
      is_aggregate ? find_children (listing, name, first, row, error) : g_ptr_array_new ();
  if (children == NULL)
    return FALSE;

  note_listed (listing, own);
  note_listed (listing, children);
  const GPtrArray *runs = children->len > 0 ? children : own;
  json_put_int (row, "runs", runs->len);
  json_put_int (row, "failed", count_failures (runs).matched);
  return put_causes_of_runs (listing->bot, runs, row, error);
}

static gboolean
append_check (JobListing *listing, const PayloadCheck *check, json_object *rows, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Run) run =
      check->url != NULL ? store_run_find (listing->bot->store, check->url, &problem) : NULL;
  if (problem != NULL && !error_is (problem, ERROR_NOT_FOUND))
    return fail (error, "%s", problem->message);
  g_autoptr (GPtrArray) own = g_ptr_array_new ();
  if (run != NULL && run->finished <= listing->bot->now)
    g_ptr_array_add (own, run);

  json_object *row = json_append_object (rows);
  json_put_string (row, "name", check->name);
  json_put_string (row, "state",
                   g_str_equal (check->state, "pending") && own->len > 0 ? state_of (own) : check->state);
  json_put_string (row, "url", check->url);
  json_put_int (row, "retries", check->retries);
  return explain_row (listing, own, row, error);
}

static gboolean
append_job_of (JobListing *listing, const Run *latest, json_object *rows, GError **error)
{
  g_autoptr (GPtrArray) own = g_ptr_array_new ();
  for (guint i = 0; i < listing->runs->len; i++)
    if (g_str_equal (((Run *)listing->runs->pdata[i])->job, latest->job))
      g_ptr_array_add (own, listing->runs->pdata[i]);

  json_object *row = json_append_object (rows);
  json_put_string (row, "name", latest->job);
  json_put_string (row, "state", state_of (own));
  json_put_string (row, "url", latest->url);
  json_put_int (row, "retries", 0);
  return explain_row (listing, own, row, error);
}

/* Aggregates come first, so that their children get no rows of their own. */
static gboolean
append_unlisted (JobListing *listing, json_object *rows, GError **error)
{
  for (int aggregates = TRUE; aggregates >= FALSE; aggregates--)
    for (guint i = 0; i < listing->runs->len; i++)
      {
        const Run *run = listing->runs->pdata[i];
        if ((run->kind == RUN_AGGREGATE) == aggregates && !g_hash_table_contains (listing->listed, run->job)
            && !append_job_of (listing, run, rows, error))
          return FALSE;
      }
  return TRUE;
}

static int
state_rank (json_object *row)
{
  const char *state = json_get_string (row, "state");
  if (g_str_equal (state, "failed"))
    return 0;
  return g_str_equal (state, "succeeded") ? 2 : 1;
}

static int
compare_rows (const void *a, const void *b)
{
  json_object *first = *(json_object *const *)a, *second = *(json_object *const *)b;
  int order = state_rank (first) - state_rank (second);
  return order != 0 ? order : strcmp (json_get_string (first, "name"), json_get_string (second, "name"));
}

static GStrv
aggregate_names (const Config *config, GArray *checks)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  for (guint i = 0; i < checks->len; i++)
    if (glob_find (config->logs.aggregates, g_array_index (checks, PayloadCheck, i).name) >= 0)
      g_strv_builder_add (names, g_array_index (checks, PayloadCheck, i).name);
  return g_strv_builder_end (names);
}

gboolean
payload_jobs_put (Bot *bot, const char *name, json_object *view, GError **error)
{
  g_autoptr (GArray) checks = store_payload_checks (bot->store, name, error);
  if (checks == NULL)
    return FALSE;
  g_autoptr (GPtrArray) runs =
      store_runs_list (bot->store, &(RunFilter){ .payload = name, .until = bot->now }, error);
  if (runs == NULL)
    return FALSE;
  for (guint i = runs->len; i-- > 0;)
    if (((Run *)runs->pdata[i])->kind == RUN_PRESUBMIT)
      g_ptr_array_remove_index (runs, i);

  g_autoptr (GHashTable) listed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) aggregates = aggregate_names (bot->config, checks);
  JobListing listing = { bot, runs, listed, aggregates };
  json_object *blocking = json_put_array (view, "blocking");
  json_object *informing = json_put_array (view, "informing");
  json_object *others = json_put_array (view, "other_jobs");
  for (guint i = 0; i < checks->len; i++)
    {
      const PayloadCheck *check = &g_array_index (checks, PayloadCheck, i);
      if (!append_check (&listing, check, check->blocking ? blocking : informing, error))
        return FALSE;
    }
  if (!append_unlisted (&listing, others, error))
    return FALSE;

  json_object_array_sort (blocking, compare_rows);
  json_object_array_sort (informing, compare_rows);
  json_object_array_sort (others, compare_rows);
  return TRUE;
}
