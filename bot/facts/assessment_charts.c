/* An assessment's rate by payload and by variant. */
#include "bot/facts/assessment.h"

#include "bot/measure/scope.h"

/* The grid shows the scope's variants, and others up to this many in all. */
#define GRID_VARIANTS 3

json_object *
assessment_series_to_json (const Assessment *assessment)
{
  const Tallies *tallies = assessment->tallies;
  const Measurements *measurements = &assessment->measurements;
  g_autofree Count *counts =
      tallies_count_by_step (tallies, &(Selection){ tallies_span (tallies), measurements->in_scope });
  gboolean has_fix = measurements->fix.state != FIX_STATE_NONE;
  const char *first_fixed = assessment_first_with_fix (assessment);

  json_object *series = json_object_new_array ();
  for (int i = 0; i < (int)tallies->steps->len; i++)
    {
      const Step *step = tallies_step (tallies, i);
      json_object *point = count_put (json_append_object (series), counts[i]);
      json_put_string (point, "payload", step->name);
      json_put_time (point, "time", step->time);
      json_put_bool (point, "has_fix",
                     has_fix && fix_trail_presence (assessment->trail, step->name) == FIX_PRESENT);
      json_put_bool (point, "first_fixed", g_strcmp0 (step->name, first_fixed) == 0);
      json_put_bool (point, "in_onset",
                     measurements->onset.found && i >= measurements->onset.earliest
                         && i <= measurements->onset.latest);
    }
  return series;
}

/* The columns' variant, then the rows'. */
static GPtrArray *
grid_variants (const Tallies *tallies, const Count *by_job, const Scope *scope)
{
  g_autoptr (GPtrArray) names = variant_names (tallies);
  int spare = GRID_VARIANTS - (int)scope->length;
  GPtrArray *shown = g_ptr_array_new ();
  for (guint i = 0; i < names->len; i++)
    {
      g_autoptr (GArray) values = variant_counts (tallies, by_job, &(Scope){ 0 }, names->pdata[i]);
      if (scope_values (scope, names->pdata[i]) != NULL
          || (values->len > 1 && !g_str_equal (names->pdata[i], VARIANT_FROM_RELEASE) && spare-- > 0))
        g_ptr_array_add (shown, names->pdata[i]);
    }
  if (shown->len == 0)
    g_ptr_array_add (shown, VARIANT_RELEASE);
  if (shown->len == 1 || scope_values (scope, VARIANT_JOB) != NULL)
    g_ptr_array_add (shown, VARIANT_JOB);
  return shown;
}

static char *
row_label (const TallyJob *job, GPtrArray *variants)
{
  GString *label = g_string_new (NULL);
  for (guint i = 1; i < variants->len; i++)
    g_string_append_printf (label, "%s%s", i > 1 ? " " : "", job_variant (job, variants->pdata[i]));
  return g_string_free (label, FALSE);
}

static json_object *
cell_to_json (const Assessment *assessment, const Count *by_job, GArray *jobs, const char *variant,
              const char *column)
{
  Count count = { 0 };
  gboolean in_scope = FALSE;
  for (guint i = 0; i < jobs->len; i++)
    {
      int job = g_array_index (jobs, int, i);
      if (g_str_equal (job_variant (tallies_job (assessment->tallies, job), variant), column))
        {
          count = count_plus (count, by_job[job]);
          in_scope |= assessment->measurements.in_scope[job];
        }
    }
  json_object *cell = count_put (json_object_new_object (), count);
  json_put_string (cell, "column", column);
  json_put_bool (cell, "in_scope", in_scope);
  return cell;
}

static int
compare_labels (gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
  return strcmp (a, b);
}

/* Each row's label, in order, with the indexes of its jobs. */
static GTree *
group_rows (const Tallies *tallies, const Count *by_job, GPtrArray *variants)
{
  GTree *rows = g_tree_new_full (compare_labels, NULL, g_free, (GDestroyNotify)g_array_unref);
  for (int job = 0; job < (int)tallies->jobs->len; job++)
    {
      if (by_job[job].runs == 0)
        continue;
      g_autofree char *label = row_label (tallies_job (tallies, job), variants);
      if (g_tree_lookup (rows, label) == NULL)
        g_tree_insert (rows, g_strdup (label), g_array_new (FALSE, FALSE, sizeof (int)));
      g_array_append_val (g_tree_lookup (rows, label), job);
    }
  return rows;
}

json_object *
assessment_grid_to_json (const Assessment *assessment)
{
  const Tallies *tallies = assessment->tallies;
  Selection selection = assessment->measurements.exposed;
  selection.jobs = NULL;
  g_autofree Count *by_job = tallies_count_by_job (tallies, &selection);
  g_autoptr (GPtrArray) variants = grid_variants (tallies, by_job, &assessment->measurements.scope);
  g_autoptr (GArray) columns = variant_counts (tallies, by_job, &(Scope){ 0 }, variants->pdata[0]);

  json_object *grid = json_object_new_object ();
  json_put_string (grid, "column_variant", variants->pdata[0]);
  json_object *names = json_put_array (grid, "row_variants"), *headings = json_put_array (grid, "columns");
  for (guint i = 1; i < variants->len; i++)
    json_append_string (names, variants->pdata[i]);
  for (guint i = 0; i < columns->len; i++)
    json_append_string (headings, g_array_index (columns, ValueCount, i).value);

  json_object *rows = json_put_array (grid, "rows");
  g_autoptr (GTree) groups = group_rows (tallies, by_job, variants);
  for (GTreeNode *group = g_tree_node_first (groups); group != NULL; group = g_tree_node_next (group))
    {
      json_object *row = json_append_object (rows);
      json_put_string (row, "label", g_tree_node_key (group));
      json_object *cells = json_put_array (row, "cells");
      JSON_FOREACH (column, headings)
        json_append (cells, cell_to_json (assessment, by_job, g_tree_node_value (group), variants->pdata[0],
                                          json_object_get_string (column)));
    }
  return grid;
}
