#include "bot/impact/exposure.h"

#include "bot/measure/neighbours.h"
#include "bot/model/version.h"

gboolean
is_upgrade (json_object *variants, const char *from)
{
  const char *kind = json_get_string (variants, VARIANT_UPGRADE);
  return kind != NULL ? !g_str_equal (kind, "none") : from != NULL;
}

/* The release that @cell's upgrades start from. The caller frees it. */
static char *
start_release (const TallyJob *job, const Cell *cell, const char *release)
{
  char *own = cell->from != NULL ? version_release (cell->from) : NULL;
  const char *named = json_get_string (job->variants, VARIANT_FROM_RELEASE);
  return own != NULL ? own : g_strdup (named != NULL ? named : release);
}

static gboolean
is_final_version (const char *name)
{
  return name != NULL && version_is_valid (name) && strchr (name, '-') == NULL;
}

static int
compare_versions (gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
  int order = version_compare (a, b);
  return order != 0 ? order : strcmp (a, b);
}

static void
add_count (GTree *counts, const char *version, Count count)
{
  if (g_tree_lookup (counts, version) == NULL)
    g_tree_insert (counts, g_strdup (version), g_new0 (Count, 1));
  Count *sum = g_tree_lookup (counts, version);
  *sum = count_plus (*sum, count);
}

static void
put_paths (json_object *updates, GTree *releases, GTree *paths, int runs_needed)
{
  json_object *names = json_put_array (updates, "from_releases"), *list = json_put_array (updates, "paths");
  for (GTreeNode *node = g_tree_node_first (releases); node != NULL; node = g_tree_node_next (node))
    json_append_string (names, g_tree_node_key (node));
  for (GTreeNode *node = g_tree_node_first (paths); node != NULL; node = g_tree_node_next (node))
    {
      Count count = *(Count *)g_tree_node_value (node);
      json_object *path = count_put (json_append_object (list), count);
      json_put_string (path, "from", g_tree_node_key (node));
      json_put_bool (path, "exact", g_tree_lookup (releases, g_tree_node_key (node)) == NULL);
      json_put_bool (path, "too_few", count.matched == 0 && count.runs < runs_needed);
    }
}

json_object *
exposure_updates (const Tallies *tallies, const Measurements *measurements, const char *release)
{
  g_autoptr (GTree) releases = g_tree_new_full (compare_versions, NULL, g_free, g_free);
  g_autoptr (GTree) paths = g_tree_new_full (compare_versions, NULL, g_free, g_free);
  Count installs = { 0 }, upgrades = { 0 }, others = { 0 };
  Selection everywhere = measurements->exposed;
  everywhere.jobs = NULL;
  FOREACH_CELL (cell, tallies)
    {
      const TallyJob *job = tallies_job (tallies, cell->job);
      Count count = { cell->runs, cell->matched };
      gboolean upgrade = is_upgrade (job->variants, cell->from), in_scope = measurements->in_scope[cell->job];
      if (!selection_has (&everywhere, cell) || (!upgrade && !in_scope))
        continue;
      Count *sum = !upgrade ? &installs : in_scope ? &upgrades : &others;
      *sum = count_plus (*sum, count);
      if (sum != &upgrades)
        continue;
      g_autofree char *start = start_release (job, cell, release);
      add_count (releases, start, count);
      add_count (paths, is_final_version (cell->from) ? cell->from : start, count);
    }

  json_object *updates = json_object_new_object ();
  count_put (json_put_object (updates, "installs"), installs);
  count_put (json_put_object (updates, "upgrades"), upgrades);
  count_put (json_put_object (updates, "other_upgrades"), others);
  put_paths (updates, releases, paths, runs_to_judge (measurements->rate));
  return updates;
}

/* Negative unless each of @values has a share. */
static double
share_of_values (const ImpactConfig *config, const char *variant, json_object *values)
{
  double sum = 0;
  JSON_FOREACH (value, values)
    {
      double share = impact_fleet_share (config, variant, json_object_get_string (value));
      if (share < 0)
        return -1;
      sum += share;
    }
  return MIN (sum, 1);
}

json_object *
exposure_fleet (const ImpactConfig *config, const Measurements *measurements)
{
  g_autoptr (json_object) fleet = json_object_new_object ();
  json_object *weighted = json_put_array (fleet, "variants"),
              *unweighted = json_put_array (fleet, "unweighted");
  double share = 1;
  json_object_object_foreach (measurements->scope, variant, values)
    {
      double part = share_of_values (config, variant, values);
      json_append_string (part < 0 ? unweighted : weighted, variant);
      share *= part < 0 ? 1 : part;
    }
  if (json_length (weighted) == 0 || measurements->rate.matched == 0)
    return NULL;

  Interval interval = wilson_interval (measurements->rate);
  json_put_real (fleet, "share", share);
  json_put_real (fleet, "rate", share * count_rate (measurements->rate));
  json_put_real (fleet, "low", share * interval.low);
  json_put_real (fleet, "high", share * interval.high);
  return g_steal_pointer (&fleet);
}
