#include "bot/views/subjects.h"

#include "bot/facts/impact.h"
#include "bot/facts/subject_facts.h"
#include "bot/ports/store_control.h"
#include "bot/ports/store_links.h"
#include "bot/views/links.h"
#include "bot/views/runs.h"

#define LATEST_PAYLOADS 3
#define NEIGHBOURS ((gsize)2)

static gboolean
is_marked (json_object *point)
{
  return json_get_bool (point, "in_onset") || json_get_bool (point, "first_fixed");
}

/* The part of the series that fits a terminal: around both ends of each mark, and the latest payloads. */
static void
put_highlights (json_object *facts, json_object *series)
{
  json_object *highlights = json_put_array (facts, "highlights");
  for (gsize i = 0; i < json_length (series); i++)
    {
      gsize marks = 0;
      for (gsize near = i - MIN (i, NEIGHBOURS); near <= i + NEIGHBOURS; near++)
        marks += is_marked (json_at (series, near));
      gboolean is_near_an_end = marks > 0 && marks <= 2 * NEIGHBOURS;
      gboolean is_recent = i + LATEST_PAYLOADS >= json_length (series);
      if (is_near_an_end || is_recent)
        json_append (highlights, json_object_get (json_at (series, i)));
    }
}

static gboolean
put_mute (Bot *bot, json_object *facts, GError **error)
{
  g_autoptr (json_object) control = store_control_status (bot->store, bot->now, error);
  json_put (facts, "mute", NULL);
  JSON_FOREACH (mute, json_get (control, "muted"))
    if (json_get_int (mute, "bug") == json_get_int (facts, "bug"))
      json_put (facts, "mute", json_object_get (mute));
  return control != NULL;
}

static gboolean
put_details (Bot *bot, json_object *facts, const Assessment *assessment, GError **error)
{
  JSON_FOREACH (run, json_get (facts, "examples"))
    put_fix_presence (run, assessment->trail);
  json_put (facts, "series", assessment_series_to_json (assessment));
  put_highlights (facts, json_get (facts, "series"));
  json_put (facts, "grid", assessment_grid_to_json (assessment));
  json_put (facts, "trail", assessment->trail != NULL ? fix_trail_to_json (assessment->trail) : NULL);
  return put_mute (bot, facts, error);
}

json_object *
subject_heading_view (Bot *bot, Subject subject, GError **error)
{
  g_autoptr (json_object) heading = json_object_new_object ();
  if (subject.bug != 0)
    {
      put_bug_heading (bot, heading, subject.bug);
      return g_steal_pointer (&heading);
    }

  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, subject.cluster, bot->now, error);
  if (cluster == NULL)
    return NULL;
  json_put_string (heading, "cluster", cluster->id);
  json_put_string (heading, "summary", cluster->title);
  return g_steal_pointer (&heading);
}

json_object *
subject_view (Bot *bot, Subject subject, const char *release, GError **error)
{
  g_autoptr (Assessment) assessment = subject_assess (bot, subject, release, error);
  if (assessment == NULL)
    return NULL;
  g_autoptr (json_object) facts = subject_facts (bot, assessment, error);
  if (facts == NULL || !put_details (bot, facts, assessment, error))
    return NULL;
  return g_steal_pointer (&facts);
}

json_object *
subject_impact_view (Bot *bot, Subject subject, const char *release, GError **error)
{
  g_autoptr (Assessment) assessment = subject_assess (bot, subject, release, error);
  if (assessment == NULL)
    return NULL;
  g_autoptr (json_object) facts = impact_facts (bot, assessment, error);
  if (facts == NULL)
    return NULL;
  g_autofree char *statement = impact_render (bot, facts, error);
  if (statement == NULL)
    return NULL;

  json_put_string (facts, "statement", statement);
  return put_details (bot, facts, assessment, error) ? g_steal_pointer (&facts) : NULL;
}

gboolean
put_first_suspect (Assessor *assessor, Bot *bot, json_object *row, GError **error)
{
  Subject subject = { json_get_int (row, "bug"), json_get_string (row, "cluster") };
  g_autoptr (Assessment) assessment = assessor_assess (assessor, subject, NULL, error);
  if (assessment == NULL)
    return FALSE;
  g_autoptr (json_object) facts = json_object_new_object ();
  if (!impact_put_suspects (facts, bot, assessment, error))
    return FALSE;
  json_put (row, "suspect", json_object_get (json_at (json_get (facts, "suspects"), 0)));
  return TRUE;
}
