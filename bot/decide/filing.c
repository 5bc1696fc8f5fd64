/* Files a bug for a lasting cluster. */
#include "bot/collect/bugs.h"
#include "bot/decide/ownership.h"
#include "bot/decide/policies.h"
#include "bot/ports/store_links.h"
#include "bot/read/random_words.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define STILL_FAILING (3 * DAY)
#define NEAR_MISSES_NAMED 3
#define MAX_SUMMARY 200

/* Adds the public ones to @extra and @mentions. @out_any also counts those that cannot be named. */
static gboolean
near_misses_put (const Dossier *dossier, json_object *extra, GArray *mentions, gboolean *out_any,
                 GError **error)
{
  g_autoptr (GArray) misses =
      store_cluster_near_misses (dossier->bot->store, dossier->subject.cluster, error);
  if (misses == NULL)
    return FALSE;

  json_object *named = json_put_array (extra, "near_misses");
  for (guint i = 0; i < misses->len && mentions->len < NEAR_MISSES_NAMED; i++)
    {
      g_autoptr (Bug) bug = store_bugs_get (dossier->bot->store, g_array_index (misses, NearMiss, i).bug,
                                            BUG_FIELDS_ONLY, error);
      if (bug == NULL)
        return FALSE;
      if (bug->restricted)
        continue;
      json_object *miss = json_append_object (named);
      json_put_int (miss, "bug", bug->id);
      json_put_string (miss, "summary", bug->summary);
      g_array_append_val (mentions, bug->id);
    }
  *out_any = misses->len > 0;
  return TRUE;
}

static const char *
component_choose (const Dossier *dossier, json_object *ownership)
{
  const char *component = json_get_string (ownership, "owner");
  return component ? component : dossier->bot->config->policy.file_component;
}

/* A cluster is filed once. Only after that was rejected or undone can a person ask for it anew. */
static void
key_follow_earlier (const Dossier *dossier, Action *action)
{
  const Action *earlier = dossier_settled (dossier, "file", NULL);
  if (earlier == NULL)
    return;
  g_autofree char *first_key = g_steal_pointer (&action->key);
  g_autofree char *occasion = occasion_after (earlier);
  action->key = earlier->state == ACTION_REJECTED || earlier->state == ACTION_UNDONE
                    ? g_strconcat (first_key, occasion, NULL)
                    : g_strdup (earlier->key);
}

Action *
filing_plan (Dossier *dossier, const char *component, GError **error)
{
  g_autoptr (json_object) extra = ownership_weigh (dossier, error);
  g_autoptr (GArray) mentions = g_array_new (FALSE, FALSE, sizeof (BugId));
  gboolean near_miss = FALSE;
  if (extra == NULL || !near_misses_put (dossier, extra, mentions, &near_miss, error))
    return NULL;
  g_autofree char *chosen = g_strdup (component ? component : component_choose (dossier, extra));
  if (chosen == NULL)
    return fail_null_with (error, ERROR_USAGE,
                           "nothing shows which component owns cluster %s; name one with --component",
                           dossier->subject.cluster);

  JSON_FOREACH (clue, json_get (extra, "clues"))
    if (json_object_equal (json_get (clue, "line"), json_get (extra, "first_line")))
      json_put_bool (extra, "first_line_is_clue", TRUE);
  json_put_string (extra, "component", chosen);
  json_put_string (extra, "sample", dossier->cluster->sample);
  json_put_string (extra, "test", dossier->cluster->test);
  json_put_int (extra, "runs", dossier->cluster->runs);
  g_autoptr (json_object) told = sightings_told (dossier, error);
  Action *action = told ? dossier_plan (dossier, ACTION_FILE, "file", NULL, extra, error) : NULL;
  if (action == NULL)
    return NULL;

  key_follow_earlier (dossier, action);
  action->edit.component = g_steal_pointer (&chosen);
  g_autofree char *title = random_words_redact (dossier->cluster->title);
  action->edit.summary = text_shorten (title, MAX_SUMMARY);
  action->edit.version = g_strdup (dossier->assessment->release);
  action->facts = g_steal_pointer (&told);
  g_array_append_vals (action->mentions, mentions->data, mentions->len);
  action->needs_approval = near_miss;
  return action;
}

gboolean
policy_file (Dossier *dossier, GError **error)
{
  const PolicyConfig *policy = &dossier->bot->config->policy;
  const Assessment *assessment = dossier->assessment;
  if (dossier->cluster->mark != NULL || *dossier->cluster->sample == '\0'
      || assessment->measurements.total.matched < policy->file_runs
      || assessment->last_seen - assessment->first_seen < policy->file_after
      || assessment->last_seen < dossier->bot->now - STILL_FAILING
      || json_get (dossier->view, "ended") != NULL || dossier_settled (dossier, "file", NULL))
    return TRUE;

  gboolean fresh = FALSE;
  if (!mirror_is_fresh (dossier->bot, &fresh, error))
    return FALSE;

  /* A cluster that nobody owns stays in `clusters`, for a person to file. */
  g_autoptr (GError) problem = NULL;
  if (!fresh || filing_plan (dossier, NULL, &problem) != NULL || error_is (problem, ERROR_USAGE))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&problem));
  return FALSE;
}
