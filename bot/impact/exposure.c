#include "bot/impact/exposure.h"

#include "bot/measure/neighbours.h"
#include "bot/model/version.h"

static const char *
variant_or_null (const TallyJob *job, const char *variant)
{
  const char *value = job_variant (job, variant);
  return g_str_equal (value, VARIANT_UNSET) ? NULL : value;
}

gboolean
cell_is_upgrade (const Tallies *tallies, const Cell *cell)
{
  return is_upgrade (variant_or_null (tallies_job (tallies, cell->job), VARIANT_UPGRADE), cell->from);
}

/* The release that @cell's upgrades start from. The caller frees it. */
static char *
start_release (const TallyJob *job, const Cell *cell, const char *release)
{
  char *own = cell->from != NULL ? version_release (cell->from) : NULL;
  const char *named = variant_or_null (job, VARIANT_FROM_RELEASE);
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
update_path_clear (gpointer path)
{
  g_free (((UpdatePath *)path)->from);
}

static void
list_starts (Updates *updates, GTree *releases, GTree *paths, int runs_needed)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  for (GTreeNode *node = g_tree_node_first (releases); node != NULL; node = g_tree_node_next (node))
    g_strv_builder_add (names, g_tree_node_key (node));
  updates->from_releases = g_strv_builder_end (names);

  updates->paths = g_array_new (FALSE, FALSE, sizeof (UpdatePath));
  g_array_set_clear_func (updates->paths, update_path_clear);
  for (GTreeNode *node = g_tree_node_first (paths); node != NULL; node = g_tree_node_next (node))
    {
      UpdatePath path = { g_strdup (g_tree_node_key (node)), *(Count *)g_tree_node_value (node) };
      path.exact = g_tree_lookup (releases, path.from) == NULL;
      path.too_few = path.count.matched == 0 && path.count.runs < runs_needed;
      g_array_append_val (updates->paths, path);
    }
}

Updates
exposure_updates (const Tallies *tallies, const Measurements *measurements, const char *release)
{
  g_autoptr (GTree) releases = g_tree_new_full (compare_versions, NULL, g_free, g_free);
  g_autoptr (GTree) paths = g_tree_new_full (compare_versions, NULL, g_free, g_free);
  Updates updates = { 0 };
  Selection everywhere = measurements->exposed;
  everywhere.jobs = NULL;
  FOREACH_CELL (cell, tallies)
    {
      if (!selection_has (&everywhere, cell))
        continue;

      Count count = { cell->runs, cell->matched };
      gboolean upgrade = cell_is_upgrade (tallies, cell), in_scope = measurements->in_scope[cell->job];
      if (upgrade && in_scope)
        {
          g_autofree char *start = start_release (tallies_job (tallies, cell->job), cell, release);
          updates.upgrades = count_plus (updates.upgrades, count);
          add_count (releases, start, count);
          add_count (paths, is_final_version (cell->from) ? cell->from : start, count);
        }
      else if (upgrade)
        updates.other_upgrades = count_plus (updates.other_upgrades, count);
      else if (in_scope)
        updates.installs = count_plus (updates.installs, count);
    }
  list_starts (&updates, releases, paths, runs_to_judge (measurements->rate));
  return updates;
}

void
updates_clear (Updates *updates)
{
  g_clear_pointer (&updates->from_releases, g_strfreev);
  g_clear_pointer (&updates->paths, g_array_unref);
}

double
exposure_term_share (const ImpactConfig *config, const ScopeTerm *term)
{
  double sum = 0;
  for (GStrv value = term->values; *value != NULL; value++)
    {
      double share = impact_fleet_share (config, term->variant, *value);
      if (share < 0)
        return -1;
      sum += share;
    }
  return MIN (sum, 1);
}

double
exposure_fleet_share (const ImpactConfig *config, const Scope *scope)
{
  double share = 1;
  gboolean known = FALSE;
  for (guint i = 0; i < scope->length; i++)
    {
      double part = exposure_term_share (config, &scope->terms[i]);
      if (part < 0)
        continue;
      share *= part;
      known = TRUE;
    }
  return known ? share : -1;
}
