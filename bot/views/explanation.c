#include "bot/views/explanation.h"

#include "bot/facts/details.h"
#include "bot/match/triage.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/digest.h"
#include "bot/text/keys.h"
#include "bot/text/same.h"
#include "bot/views/links.h"
#include "bot/views/restricted.h"

#define MAX_FAILURES 50
#define MAX_CANDIDATES 5
#define BASELINE_RUNS 200

static gboolean
append_cluster (Bot *bot, json_object *clusters, const Link *link, GError **error)
{
  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, link->cluster, bot->now, error);
  if (cluster == NULL)
    return FALSE;
  json_object *item = link_to_json (link);
  json_append (clusters, item);
  json_put_string (item, "title", cluster->title);
  json_put_string (item, "mark", cluster->mark);
  json_put_int (item, "runs", cluster->runs);
  return TRUE;
}

static gboolean
put_links (Bot *bot, json_object *result, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) links = store_run_links (bot->store, run->id, error);
  json_object *bugs = json_put_array (result, "links"), *clusters = json_put_array (result, "clusters");
  for (guint i = 0; links != NULL && i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      if (link->bug == 0 && !append_cluster (bot, clusters, link, error))
        return FALSE;
      if (link->bug != 0)
        {
          json_object *view = link_view (bot, link);
          json_append (bugs, view);
          if (!details_put (bot->store, view, run->id, error))
            return FALSE;
        }
    }
  return links != NULL;
}

/* The store has a failure's cause only as it was normalised. */
static void
put_printed_text (json_object *candidate, json_object *failures)
{
  JSON_FOREACH (failure, failures)
    if (json_object_equal (json_get (failure, "test"), json_get (candidate, "test"))
        && json_object_equal (json_get (failure, "headline"), json_get (candidate, "text"))
        && json_get (failure, "cause") != NULL)
      json_put_string (candidate, "text", json_get_string (failure, "cause"));
}

static gboolean
put_candidates (Bot *bot, json_object *result, const Run *run, GError **error)
{
  json_object *candidates = restricted_filter (bot, store_run_candidates (bot->store, run->id, error));
  json_truncate (candidates, MAX_CANDIDATES);
  JSON_FOREACH (candidate, candidates)
    {
      put_bug_heading (bot, candidate, json_get_int (candidate, "bug"));
      put_printed_text (candidate, json_get (result, "failures"));
    }
  json_put (result, "candidates", candidates);
  return candidates != NULL;
}

/* The tests that failed without failing the run. */
static void
put_tolerated (json_object *result, GPtrArray *failures)
{
  json_object *named = json_put_array (result, "tolerated");
  guint count = 0;
  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (!failure->flake && !failure->informing)
        continue;
      if (++count > MAX_FAILURES)
        continue;
      json_object *item = json_append_object (named);
      json_put_string (item, "test", failure->test);
      json_put_bool (item, "flake", failure->flake);
    }
  json_put_int (result, "tolerated_tests", count);
}

/* In this run's own words; NULL if it gives none. */
static gboolean
printed_cause (Bot *bot, const Occurrence *occurrence, char **out_cause, GError **error)
{
  if (occurrence->symptom.main_number == 0)
    return TRUE;
  g_autoptr (Failure) failure = NULL;
  if (occurrence->failure != 0
      && (failure = store_failure_get (bot->store, occurrence->failure, error)) == NULL)
    return FALSE;
  *out_cause =
      text_line_dup (failure != NULL ? failure->text : occurrence->text, occurrence->symptom.main_number);
  return TRUE;
}

static gboolean
put_failures (Bot *bot, json_object *result, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) all = store_run_failures (bot->store, run->id, error);
  g_autoptr (GPtrArray) hard =
      all != NULL ? store_occurrences_list (bot->store, run->id, OCCURRENCES_FAILURES, error) : NULL;
  if (hard == NULL)
    return FALSE;

  json_object *failures = json_put_array (result, "failures");
  for (guint i = 0; i < MIN (hard->len, MAX_FAILURES); i++)
    {
      const Occurrence *occurrence = hard->pdata[i];
      json_object *item = json_append_object (failures);
      json_put_string (item, "test", occurrence->symptom.test);
      json_put_string (item, "file", occurrence->file);
      json_put_string (item, "headline", occurrence->symptom.headline);
      g_autofree char *cause = NULL;
      if (!printed_cause (bot, occurrence, &cause, error))
        return FALSE;
      json_put_string (item, "cause", cause);
      json_put_nonzero (item, "bug", occurrence->bug);
    }

  json_put_int (result, "failed_tests", hard->len);
  put_tolerated (result, all);
  return TRUE;
}

#define MAX_COMMON_WORDS 8

enum
{
  TIER_LINKED,
  /* Between these lie faults, by how many words they have in common with a failed test's headline. */
  TIER_FAULT = TIER_LINKED + 1 + MAX_COMMON_WORDS,
  TIER_OTHER,
  TIER_REPEAT, /* an earlier line again, for another pod or namespace */
  TIERS
};

static int
tier_of (const UnusualLine *line, json_object *failures, GHashTable *shapes)
{
  gboolean is_new = hash_set_add (shapes, text_opening (line->normalised));
  if (line->bug != 0)
    return TIER_LINKED;
  if (!is_new || !line->fault)
    return is_new ? TIER_OTHER : TIER_REPEAT;

  guint words = 0;
  JSON_FOREACH (failure, failures)
    {
      guint common = texts_common_words (line->normalised, json_get_string (failure, "headline"));
      words = MAX (words, common);
    }
  return TIER_FAULT - MIN (words, MAX_COMMON_WORDS);
}

/* The @limit lines that matter most, still in time order. */
static gboolean
put_unusual_lines (Bot *bot, json_object *result, const Run *run, gint64 limit, GError **error)
{
  g_autoptr (GPtrArray) lines = store_run_unusual_lines (bot->store, run->id, error);
  if (lines == NULL)
    return FALSE;

  g_autoptr (GHashTable) shapes = hash_set_new ();
  g_autofree int *tiers = g_new (int, lines->len);
  gint64 room[TIERS] = { 0 }, left = limit != 0 ? limit : lines->len;
  for (guint i = 0; i < lines->len; i++)
    {
      tiers[i] = tier_of (lines->pdata[i], json_get (result, "failures"), shapes);
      room[tiers[i]]++;
    }
  for (int tier = 0; tier < TIERS; tier++)
    {
      room[tier] = MIN (room[tier], left);
      left -= room[tier];
    }

  json_object *shown = json_put_array (result, "unusual_lines");
  for (guint i = 0; i < lines->len; i++)
    {
      const UnusualLine *line = lines->pdata[i];
      if (room[tiers[i]]-- <= 0)
        continue;
      json_object *item = unusual_line_to_json (line);
      json_put_nonzero (item, "bug", line->bug);
      json_append (shown, item);
    }
  json_put_int (result, "lines_left_out", lines->len - json_length (shown));
  return TRUE;
}

static gboolean
put_baseline (Bot *bot, json_object *result, const Run *run, GError **error)
{
  RunFilter filter = { .job = run->job, .result = run_result_name (RUN_SUCCESS), .limit = BASELINE_RUNS };
  g_autoptr (GPtrArray) passing = store_runs_list (bot->store, &filter, error);
  gboolean has_baseline = FALSE;
  for (guint i = 0; passing != NULL && i < passing->len; i++)
    has_baseline |= ((Run *)passing->pdata[i])->has_logs;
  json_put_bool (result, "has_baseline", has_baseline);
  return passing != NULL;
}

json_object *
explanation_view (Bot *bot, const Run *run, gint64 max_lines, GError **error)
{
  gboolean matched = FALSE;
  if (!triage_has_read (bot, run->id, &matched, error))
    return NULL;

  g_autoptr (json_object) result = json_object_new_object ();
  json_put (result, "run", run_to_json (run));
  json_put_bool (result, "matched", matched);
  gboolean done = put_links (bot, result, run, error) && put_failures (bot, result, run, error)
                  && put_candidates (bot, result, run, error) && put_baseline (bot, result, run, error)
                  && put_unusual_lines (bot, result, run, max_lines, error);
  return done ? g_steal_pointer (&result) : NULL;
}
