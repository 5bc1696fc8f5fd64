#include "bot/model/tallies.h"

#include "bot/model/version.h"

#include <stdlib.h>

static void
job_free (gpointer data)
{
  TallyJob *job = data;
  g_free (job->name);
  g_strfreev (job->variants);
  g_strfreev (job->values);
  g_free (job);
}

static void
step_free (gpointer data)
{
  Step *step = data;
  g_free (step->name);
  g_free (step->stream);
  g_free (step);
}

Tallies *
tallies_new (void)
{
  Tallies *tallies = g_new (Tallies, 1);
  *tallies = (Tallies){ g_ptr_array_new_with_free_func (job_free), g_ptr_array_new_with_free_func (step_free),
                        g_array_new (FALSE, FALSE, sizeof (Cell)),
                        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  return tallies;
}

void
tallies_free (Tallies *tallies)
{
  if (tallies == NULL)
    return;
  g_ptr_array_unref (tallies->jobs);
  g_ptr_array_unref (tallies->steps);
  g_array_unref (tallies->cells);
  g_hash_table_unref (tallies->texts);
  g_free (tallies);
}

Tallies *
tallies_copy (const Tallies *tallies)
{
  Tallies *copy = g_new (Tallies, 1);
  *copy = (Tallies){ g_ptr_array_ref (tallies->jobs), g_ptr_array_ref (tallies->steps),
                     g_array_copy (tallies->cells), g_hash_table_ref (tallies->texts) };
  return copy;
}

int
tallies_add_job (Tallies *tallies, const char *name, json_object *variants)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) values = g_strv_builder_new ();
  if (json_object_is_type (variants, json_type_object))
    {
      json_object_object_foreach (variants, variant, value)
        if (value != NULL && !g_str_equal (variant, VARIANT_JOB))
          {
            g_strv_builder_add (names, variant);
            g_strv_builder_add (values, json_object_get_string (value));
          }
    }
  g_strv_builder_add (names, VARIANT_JOB);
  g_strv_builder_add (values, name);

  TallyJob *job = g_new (TallyJob, 1);
  *job = (TallyJob){ g_strdup (name), g_strv_builder_end (names), g_strv_builder_end (values) };
  g_ptr_array_add (tallies->jobs, job);
  return (int)tallies->jobs->len - 1;
}

const char *
job_variant (const TallyJob *job, const char *variant)
{
  for (guint i = 0; job->variants[i] != NULL; i++)
    if (g_str_equal (job->variants[i], variant))
      return job->values[i];
  return VARIANT_UNSET;
}

int
tallies_add_step (Tallies *tallies, const char *name, const char *stream, gint64 time)
{
  Step *step = g_new (Step, 1);
  *step = (Step){ g_strdup (name), g_strdup (stream), time };
  g_ptr_array_add (tallies->steps, step);
  return (int)tallies->steps->len - 1;
}

const char *
tallies_keep_text (Tallies *tallies, const char *text)
{
  if (!g_hash_table_contains (tallies->texts, text))
    g_hash_table_add (tallies->texts, g_strdup (text));
  return g_hash_table_lookup (tallies->texts, text);
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  const Step *first = *(Step *const *)a, *second = *(Step *const *)b;
  if (first->time != second->time)
    return first->time < second->time ? -1 : 1;
  return version_compare (first->name, second->name);
}

void
tallies_sort_steps (Tallies *tallies)
{
  g_autofree Step **unsorted = g_memdup2 (tallies->steps->pdata, tallies->steps->len * sizeof (gpointer));
  g_ptr_array_sort (tallies->steps, compare_steps);

  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < tallies->steps->len; i++)
    g_hash_table_insert (places, tallies->steps->pdata[i], GINT_TO_POINTER (i));
  FOREACH_CELL (cell, tallies)
    cell->step = GPOINTER_TO_INT (g_hash_table_lookup (places, unsorted[cell->step]));
}

static int
compare_cell_id (const void *key, const void *element)
{
  gint64 id = *(const gint64 *)key, other = ((const Cell *)element)->id;
  return (id > other) - (id < other);
}

Cell *
tallies_find_cell (const Tallies *tallies, gint64 id)
{
  if (tallies->cells->len == 0)
    return NULL;
  /* Ids rise by one at least, so where they have few gaps there are few places to look. */
  Cell *cells = (Cell *)tallies->cells->data;
  gint64 last = tallies->cells->len - 1;
  gint64 low = MAX (0, last - (cells[last].id - id)), high = MIN (last, id - cells[0].id);
  return low <= high ? bsearch (&id, cells + low, high - low + 1, sizeof (Cell), compare_cell_id) : NULL;
}

gboolean
selection_has (const Selection *selection, const Cell *cell)
{
  return cell->step >= selection->span.start && cell->step < selection->span.end
         && (selection->jobs == NULL || selection->jobs[cell->job])
         && !(selection->skipped_code & CODE_BIT (cell->code));
}

static void
add_cell (Count *count, const Cell *cell, const Selection *selection)
{
  if (selection_has (selection, cell))
    *count = count_plus (
        *count, (Count){ cell->runs - (selection->conclusive ? cell->inconclusive : 0), cell->matched });
}

Count
tallies_count (const Tallies *tallies, const Selection *selection)
{
  Count count = { 0 };
  FOREACH_CELL (cell, tallies)
    add_cell (&count, cell, selection);
  return count;
}

Count *
tallies_count_by_job (const Tallies *tallies, const Selection *selection)
{
  Count *counts = g_new0 (Count, tallies->jobs->len + 1);
  FOREACH_CELL (cell, tallies)
    add_cell (&counts[cell->job], cell, selection);
  return counts;
}

Count *
tallies_count_by_step (const Tallies *tallies, const Selection *selection)
{
  Count *counts = g_new0 (Count, tallies->steps->len + 1);
  FOREACH_CELL (cell, tallies)
    add_cell (&counts[cell->step], cell, selection);
  return counts;
}

gboolean
counted_runs_reach (GArray *counted, RunId run, guint *cursor)
{
  while (*cursor < counted->len && g_array_index (counted, CountedRun, *cursor).run < run)
    (*cursor)++;
  return *cursor < counted->len && g_array_index (counted, CountedRun, *cursor).run == run;
}
