/* Tells a bug how often CI sees it: at first, when the picture changes, and in a weekly summary. */
#include "bot/decide/policies.h"
#include "bot/ports/store_links.h"
#include "bot/util/clock.h"

#define MAX_RELEASES 4
#define MAX_JOBS 6
#define MIN_PAUSE (3 * DAY)
/* One run in a new place may be a stray match. */
#define NEW_VARIANT_RUNS 3

static void
jobs_limit (json_object *release)
{
  g_autoptr (json_object) all = json_object_get (json_get (release, "jobs"));
  json_object *shown = json_put_array (release, "jobs");
  for (gsize i = 0; i < MIN (json_length (all), MAX_JOBS); i++)
    json_append (shown, json_object_get (json_at (all, i)));
  json_put_int (release, "more_jobs", (gint64)(json_length (all) - json_length (shown)));
}

/* Adds each variant's value to @seen, as "platform gcp", with its matched runs. */
static void
variants_count (const Assessment *assessment, json_object *seen)
{
  const Tallies *tallies = assessment->tallies;
  g_autofree Count *counts = tallies_count_by_job (tallies, &(Selection){ tallies_span (tallies) });
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      json_object_object_foreach (tallies_job (tallies, i)->variants, variant, value)
        {
          g_autofree char *name = g_strjoin (" ", variant, json_object_get_string (value), NULL);
          if (counts[i].matched > 0 && !g_str_equal (variant, VARIANT_JOB)
              && !g_str_equal (variant, VARIANT_FROM_RELEASE))
            json_put_int (seen, name, json_get_int (seen, name) + counts[i].matched);
        }
    }
}

/* {by_release: [assessment_to_json () + {more_jobs}], seen: {variant and value: runs}} */
static json_object *
picture_measure (Dossier *dossier, GError **error)
{
  g_autoptr (json_object) picture = json_object_new_object ();
  json_object *by_release = json_put_array (picture, "by_release");
  json_object *seen = json_put_object (picture, "seen");
  for (char **release = dossier->assessment->releases; *release != NULL; release++)
    {
      gboolean own = g_str_equal (*release, dossier->assessment->release);
      g_autoptr (Assessment) other =
          own ? NULL : assessor_assess (dossier->assessor, dossier->subject, *release, error);
      const Assessment *assessment = own ? dossier->assessment : other;
      if (assessment == NULL)
        return NULL;
      variants_count (assessment, seen);
      if (json_length (by_release) == MAX_RELEASES)
        continue;

      json_object *facts =
          own ? json_object_new_object () : assessment_to_json (dossier->bot, assessment, error);
      if (facts == NULL)
        return NULL;
      json_merge (facts, own ? dossier->view : NULL);
      jobs_limit (facts);
      json_append (by_release, facts);
    }
  return g_steal_pointer (&picture);
}

/* What the bug has been told, for the next comment to compare with. */
static json_object *
told_new (const Dossier *dossier, json_object *picture, json_object *earlier)
{
  json_object *told = json_object_new_object ();
  json_object *seen = json_put_object (told, "seen");
  json_merge (seen, json_get (earlier, "seen"));
  json_merge (seen, json_get (picture, "seen"));
  json_put_string (told, "trend", trend_direction_name (dossier->assessment->measurements.trend.direction));
  return told;
}

static gboolean
news_put (const Dossier *dossier, json_object *picture, json_object *told)
{
  json_object *fresh = json_put_array (picture, "new_variants");
  json_object_object_foreach (json_get (picture, "seen"), name, runs)
    if (json_object_get_int (runs) >= NEW_VARIANT_RUNS && json_get (json_get (told, "seen"), name) == NULL)
      json_append_string (fresh, name);

  /* After a fix, a fall is for its verdict to report. */
  const Measurements *measurements = &dossier->assessment->measurements;
  TrendDirection trend = measurements->trend.direction;
  gboolean turned = g_strcmp0 (json_get_string (told, "trend"), trend_direction_name (trend)) != 0;
  json_put_bool (picture, "rose", turned && trend == TREND_RISE);
  json_put_bool (picture, "fell", turned && trend == TREND_FALL && measurements->fix.state == FIX_STATE_NONE);
  return json_length (fresh) > 0 || json_get_bool (picture, "rose") || json_get_bool (picture, "fell");
}

static gint64
last_write (const Dossier *dossier)
{
  gint64 last = 0;
  for (guint i = 0; i < dossier->past->len; i++)
    last = MAX (last, ((const Action *)dossier->past->pdata[i])->sent);
  return last;
}

/* Sets @out_due if a summary is: the bot has been silent for long enough, and the failures have gone on. */
static gboolean
summary_put (const Dossier *dossier, const Action *previous, json_object *picture, gboolean *out_due,
             GError **error)
{
  const PolicyConfig *policy = &dossier->bot->config->policy;
  gint64 since = MAX (last_write (dossier), action_time (previous));
  *out_due = FALSE;
  if (policy->summary_every == 0 || dossier->bot->now - since < policy->summary_every
      || dossier->bug->state != BUG_OPEN)
    return TRUE;

  g_autoptr (GPtrArray) links = store_subject_links (dossier->bot->store, dossier->subject,
                                                     &(LinkFilter){ since, dossier->bot->now }, error);
  if (links == NULL)
    return FALSE;
  json_put_time (picture, "since", since);
  json_put_int (picture, "runs_since", links->len);
  *out_due = links->len >= MAX (policy->summary_runs, 1);
  return TRUE;
}

/* A bug that regbot filed has had its first sighting in its description. */
static const Action *
previous_find (const Dossier *dossier)
{
  const Action *previous = dossier_settled (dossier, "update", NULL);
  if (previous == NULL)
    previous = dossier_settled (dossier, "sighting", NULL);
  for (guint i = 0; previous == NULL && i < dossier->past->len; i++)
    if (((const Action *)dossier->past->pdata[i])->filed == dossier->bug->id)
      previous = dossier->past->pdata[i];
  return previous;
}

/* A reopening has shown the failure and its rate already. */
static gboolean
was_just_reopened (const Dossier *dossier)
{
  const Action *reopening = dossier_settled (dossier, "reopen", NULL);
  return reopening != NULL && dossier->bot->now - action_time (reopening) < WEEK;
}

json_object *
sightings_told (Dossier *dossier, GError **error)
{
  g_autoptr (json_object) picture = picture_measure (dossier, error);
  return picture ? told_new (dossier, picture, NULL) : NULL;
}

gboolean
policy_sightings (Dossier *dossier, GError **error)
{
  const Action *previous = previous_find (dossier);
  if (!bug_is_open (dossier->bug) || !dossier_is_current (dossier) || was_just_reopened (dossier)
      || dossier->assessment->measurements.fix.state == FIX_STATE_FIXED
      || (previous != NULL
          && (previous->state != ACTION_DONE || dossier->bot->now - previous->sent < MIN_PAUSE)))
    return TRUE;

  g_autoptr (json_object) picture = picture_measure (dossier, error);
  if (picture == NULL)
    return FALSE;
  gboolean due = previous == NULL || news_put (dossier, picture, previous->facts);
  if (!due && !summary_put (dossier, previous, picture, &due, error))
    return FALSE;
  if (!due)
    return TRUE;

  json_put_bool (picture, "evidence_given", dossier_sends (dossier, ACTION_NOT_FIXED) != NULL);
  g_autofree char *occasion = occasion_after (previous);
  Action *action =
      dossier_plan (dossier, ACTION_COMMENT, previous ? "update" : "sighting", occasion, picture, error);
  if (action != NULL)
    action->facts = told_new (dossier, picture, previous ? previous->facts : NULL);
  return action != NULL;
}
