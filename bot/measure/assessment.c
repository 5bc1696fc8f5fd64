/* What follows from an assessment's findings and sightings, with no store. */
#include "bot/measure/assessment.h"

#include "bot/measure/onset.h"

void
assessment_free (Assessment *assessment)
{
  if (assessment == NULL)
    return;
  g_free ((char *)assessment->subject.cluster);
  g_free (assessment->release);
  g_strfreev (assessment->releases);
  findings_clear (&assessment->findings);
  g_clear_pointer (&assessment->trail, fix_trail_free);
  g_clear_pointer (&assessment->sightings, g_array_unref);
  tallies_free (assessment->tallies);
  g_free (assessment);
}

void
assessment_complete (Assessment *assessment)
{
  for (guint i = 0; i < assessment->sightings->len; i++)
    {
      gint64 finished = g_array_index (assessment->sightings, Sighting, i).finished;
      assessment->first_seen = i == 0 ? finished : MIN (assessment->first_seen, finished);
      assessment->last_seen = MAX (assessment->last_seen, finished);
    }
  assessment->onset = onset_names (assessment->tallies, &assessment->findings);
}

typedef struct
{
  int step;
  const Sighting *sighting;
} Placed;

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  const Placed *first = a, *second = b;
  if (first->step != second->step)
    return second->step - first->step;
  return (first->sighting->finished < second->sighting->finished)
         - (first->sighting->finished > second->sighting->finished);
}

GArray *
assessment_sightings (const Assessment *assessment, const Selection *selection, guint limit)
{
  g_autoptr (GArray) placed = g_array_new (FALSE, FALSE, sizeof (Placed));
  for (guint i = 0; i < assessment->sightings->len; i++)
    {
      const Sighting *sighting = &g_array_index (assessment->sightings, Sighting, i);
      const Cell *cell = tallies_find_cell (assessment->tallies, sighting->cell);
      if (selection_has (selection, cell))
        g_array_append_vals (placed, &(Placed){ cell->step, sighting }, 1);
    }
  g_array_sort (placed, compare_latest_first);

  GArray *latest = g_array_new (FALSE, FALSE, sizeof (Sighting));
  for (guint i = 0; i < MIN (placed->len, limit); i++)
    g_array_append_vals (latest, g_array_index (placed, Placed, i).sighting, 1);
  return latest;
}
