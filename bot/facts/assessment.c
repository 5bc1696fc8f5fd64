/* What follows from an assessment's measurements and matches, with no store. */
#include "bot/facts/assessment.h"

#include "bot/measure/onset.h"

void
assessment_free (Assessment *assessment)
{
  if (assessment == NULL)
    return;
  g_free ((char *)assessment->subject.cluster);
  g_free (assessment->release);
  g_strfreev (assessment->releases);
  measurements_clear (&assessment->measurements);
  g_clear_pointer (&assessment->trail, fix_trail_free);
  g_clear_pointer (&assessment->matches, g_array_unref);
  tallies_free (assessment->tallies);
  g_free (assessment);
}

void
assessment_complete (Assessment *assessment)
{
  for (guint i = 0; i < assessment->matches->len; i++)
    {
      gint64 finished = g_array_index (assessment->matches, CountedRun, i).finished;
      assessment->first_seen = i == 0 ? finished : MIN (assessment->first_seen, finished);
      assessment->last_seen = MAX (assessment->last_seen, finished);
    }
  assessment->onset = onset_names (assessment->tallies, &assessment->measurements);
}

typedef struct
{
  int step;
  const CountedRun *match;
} PlacedMatch;

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  const PlacedMatch *first = a, *second = b;
  if (first->step != second->step)
    return second->step - first->step;
  return (first->match->finished < second->match->finished)
         - (first->match->finished > second->match->finished);
}

GArray *
assessment_counted_runs (const Assessment *assessment, const Selection *selection, guint limit)
{
  g_autoptr (GArray) placed = g_array_new (FALSE, FALSE, sizeof (PlacedMatch));
  for (guint i = 0; i < assessment->matches->len; i++)
    {
      const CountedRun *match = &g_array_index (assessment->matches, CountedRun, i);
      const Cell *cell = tallies_find_cell (assessment->tallies, match->cell);
      if (selection_has (selection, cell))
        g_array_append_vals (placed, &(PlacedMatch){ cell->step, match }, 1);
    }
  g_array_sort (placed, compare_latest_first);

  GArray *latest = g_array_new (FALSE, FALSE, sizeof (CountedRun));
  for (guint i = 0; i < MIN (placed->len, limit); i++)
    g_array_append_vals (latest, g_array_index (placed, PlacedMatch, i).match, 1);
  return latest;
}

const char *
assessment_first_with_fix (const Assessment *assessment)
{
  if (assessment->measurements.fix.state == FIX_STATE_NONE)
    return NULL;
  return fix_trail_first_payload (assessment->trail,
                                  *assessment->release != '\0' ? assessment->release : NULL);
}

const char *
assessment_fix_payload (const Assessment *assessment)
{
  int stopped = assessment->measurements.fix.stopped;
  return stopped > 0 ? tallies_step (assessment->tallies, stopped)->name
                     : assessment_first_with_fix (assessment);
}

gboolean
assessment_has_ended (const Assessment *assessment)
{
  return assessment->measurements.exposed.span.end < tallies_span (assessment->tallies).end;
}
