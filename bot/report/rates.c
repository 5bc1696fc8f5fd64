#include "bot/report/rates.h"

#include "bot/facts/count_json.h"
#include "bot/model/run.h"

#define FALSE_DISCOVERY_RATE 0.05
#define NOTABLE_ROWS 8
#define NOTABLE_RELEASES 3

/* Every comparison of one report, since they are judged together. */
typedef struct
{
  GPtrArray *rows; /* borrowed JSON, to get its `change` */
  GArray *p_values;
  GPtrArray *directions;
} Comparisons;

static int
double_compare (gconstpointer a, gconstpointer b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double
significance_threshold (GArray *p_values)
{
  g_array_sort (p_values, double_compare);
  for (guint rank = p_values->len; rank > 0; rank--)
    if (g_array_index (p_values, double, rank - 1) <= FALSE_DISCOVERY_RATE * rank / p_values->len)
      return g_array_index (p_values, double, rank - 1);
  return -1;
}

static json_object *
share_put (json_object *row, Count failures, gboolean as_successes)
{
  Count count = { failures.runs, as_successes ? failures.runs - failures.matched : failures.matched };
  count_put (row, count);
  json_object_object_del (row, "matched");
  json_put_int (row, as_successes ? "succeeded" : "failed", count.matched);
  return row;
}

/* Each job is compared with itself, so that running a bad job more often does not read as a change. */
static void
comparison_put (Comparisons *comparisons, json_object *row, GPtrArray *jobs, gboolean as_successes)
{
  g_autofree Count *now = g_new (Count, jobs->len);
  g_autofree Count *before = g_new (Count, jobs->len);
  Count now_sum = { 0 }, before_sum = { 0 };
  for (guint i = 0; i < jobs->len; i++)
    {
      now[i] = (Count){ json_get_int (jobs->pdata[i], "runs"), json_get_int (jobs->pdata[i], "failed") };
      before[i] = (Count){ json_get_int (jobs->pdata[i], "previous_runs"),
                           json_get_int (jobs->pdata[i], "previous_failed") };
      now_sum = count_plus (now_sum, now[i]);
      before_sum = count_plus (before_sum, before[i]);
    }
  share_put (row, now_sum, as_successes);
  share_put (json_put_object (row, "previous"), before_sum, as_successes);
  json_put (row, "change", NULL);
  if (now_sum.runs == 0 || before_sum.runs == 0)
    return;

  gboolean worse = count_rate (now_sum) > count_rate (before_sum);
  double p = 2 * stratified_p (worse ? now : before, worse ? before : now, jobs->len);
  g_ptr_array_add (comparisons->rows, row);
  g_array_append_val (comparisons->p_values, p);
  g_ptr_array_add (comparisons->directions, worse ? "worse" : "better");
}

static void
row_fill (Comparisons *comparisons, json_object *row, const char *name, GPtrArray *jobs)
{
  json_put_string (row, "name", name);
  comparison_put (comparisons, row, jobs, FALSE);

  g_autoptr (GPtrArray) upgrades = g_ptr_array_new ();
  for (guint i = 0; i < jobs->len; i++)
    {
      const char *upgrade = json_get_string (json_get (jobs->pdata[i], "variants"), VARIANT_UPGRADE);
      if (is_upgrade (upgrade, NULL))
        g_ptr_array_add (upgrades, jobs->pdata[i]);
    }
  if (upgrades->len > 0)
    comparison_put (comparisons, json_put_object (row, "upgrades"), upgrades, TRUE);
  else
    json_put (row, "upgrades", NULL);
}

/* Names in the order that people expect, 4.9 before 4.10, each with its jobs. */
static int
name_compare (gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
  return strverscmp (a, b);
}

static GTree *
groups_new (void)
{
  return g_tree_new_full (name_compare, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static void
group_add (GTree *groups, const char *name, json_object *job)
{
  if (g_tree_lookup (groups, name) == NULL)
    g_tree_insert (groups, g_strdup (name), g_ptr_array_new ());
  g_ptr_array_add (g_tree_lookup (groups, name), job);
}

static json_object *
groups_put (Comparisons *comparisons, json_object *rows, GTree *groups)
{
  for (GTreeNode *node = g_tree_node_first (groups); node != NULL; node = g_tree_node_next (node))
    row_fill (comparisons, json_append_object (rows), g_tree_node_key (node), g_tree_node_value (node));
  return rows;
}

/* A variant that is the same in every job would only repeat the total. */
static void
variants_put (Comparisons *comparisons, json_object *rows, json_object *jobs)
{
  g_autoptr (GTree) groups = groups_new ();
  JSON_FOREACH (job, jobs)
    {
      json_object_object_foreach (json_get (job, "variants"), variant, value)
        {
          g_autofree char *name = g_strjoin ("=", variant, json_object_get_string (value), NULL);
          if (!g_str_equal (variant, VARIANT_RELEASE))
            group_add (groups, name, job);
        }
    }
  for (GTreeNode *node = g_tree_node_first (groups); node != NULL; node = g_tree_node_next (node))
    {
      GPtrArray *members = g_tree_node_value (node);
      if (members->len == json_length (jobs))
        continue;
      g_auto (GStrv) parts = g_strsplit (g_tree_node_key (node), "=", 2);
      json_object *row = json_append_object (rows);
      row_fill (comparisons, row, g_tree_node_key (node), members);
      json_put_string (row, "variant", parts[0]);
      json_put_string (row, "value", parts[1]);
    }
}

static int
most_failed_first (const void *a, const void *b)
{
  json_object *first = *(json_object *const *)a, *second = *(json_object *const *)b;
  gint64 difference = json_get_int (second, "failed") - json_get_int (first, "failed");
  return difference != 0 ? (int)difference
                         : strcmp (json_get_string (first, "name"), json_get_string (second, "name"));
}

static gboolean
has_changed (json_object *row, G_GNUC_UNUSED json_object *total)
{
  return json_get (row, "change") != NULL || json_get (json_get (row, "upgrades"), "change") != NULL;
}

static gboolean
stays_bad (json_object *row, json_object *total)
{
  gboolean always_fails = json_get_int (row, "failed") == json_get_int (row, "runs");
  return !has_changed (row, total)
         && (always_fails || json_get_real (row, "low") > json_get_real (total, "rate"));
}

static void
notable_add (json_object *report, json_object *rows,
             gboolean (*is_wanted) (json_object *row, json_object *total))
{
  json_object *notable = json_get (report, "notable");
  JSON_FOREACH (row, rows)
    if (json_length (notable) < NOTABLE_ROWS && json_get_int (row, "runs") >= ENOUGH_RUNS
        && is_wanted (row, json_get (report, "total")))
      json_append (notable, json_object_get (row));
}

/* The newest releases, unless one is all there is; then what changed; then what fails clearly more than the
 * rest. */
static void
notable_put (json_object *report)
{
  json_object *notable = json_put_array (report, "notable");
  json_object *releases = json_get (report, "releases");
  json_object *variants = json_get (report, "variants");
  json_object *jobs = json_get (report, "jobs");
  for (gsize i = json_length (releases); i > 0 && json_length (releases) > 1; i--)
    {
      json_object *release = json_at (releases, i - 1);
      if (json_get_int (release, "runs") >= ENOUGH_RUNS && json_length (notable) < NOTABLE_RELEASES)
        json_append (notable, json_object_get (release));
    }
  notable_add (report, jobs, has_changed);
  notable_add (report, variants, has_changed);
  notable_add (report, jobs, stays_bad);
  notable_add (report, variants, stays_bad);
  gsize all = json_length (releases) + json_length (variants) + json_length (jobs);
  json_put_int (report, "folded", (gint64)(all - json_length (notable)));
}

void
rates_put (json_object *report, json_object *jobs)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  g_autoptr (GTree) by_release = groups_new ();
  g_autoptr (GTree) by_job = groups_new ();
  JSON_FOREACH (job, jobs)
    {
      g_ptr_array_add (all, job);
      group_add (by_job, json_get_string (job, "job"), job);
      if (*json_get_string (job, "release") != '\0')
        group_add (by_release, json_get_string (job, "release"), job);
    }

  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  g_autoptr (GArray) p_values = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GPtrArray) directions = g_ptr_array_new ();
  Comparisons comparisons = { rows, p_values, directions };
  row_fill (&comparisons, json_put_object (report, "total"), NULL, all);
  groups_put (&comparisons, json_put_array (report, "releases"), by_release);
  variants_put (&comparisons, json_put_array (report, "variants"), jobs);
  json_object_array_sort (groups_put (&comparisons, json_put_array (report, "jobs"), by_job),
                          most_failed_first);

  g_autoptr (GArray) sorted = g_array_copy (p_values);
  double threshold = significance_threshold (sorted);
  for (guint i = 0; i < rows->len; i++)
    if (g_array_index (p_values, double, i) <= threshold)
      json_put_string (rows->pdata[i], "change", directions->pdata[i]);
  notable_put (report);
}
