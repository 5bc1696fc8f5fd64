#include "bot/measure/onset.h"

#include <math.h>

/* A change must gain the logarithm of the series' length, and this, in log-likelihood. */
#define CHANGE_PENALTY 4.0

/* A fault that was never quiet has an onset if its rate grew by this factor. */
#define WORSE_FACTOR 2.5

/* The search takes time with the square of the places that it tries. The onset is then found among all. */
#define MAX_PLACES 256

/* An onset range holds at least this share of the posterior. */
#define RANGE_MASS 0.95

/* A narrow range also takes in neighbours with a small chance: reading one more payload's changes costs
 * little, and missing the culprit costs much. */
#define NARROW_RANGE 3
#define SMALL_CHANCE 0.0005

/* sums[i] is the total of the first i counts. */
static Count *
running_sums (const Count *series, int length)
{
  Count *sums = g_new0 (Count, length + 1);
  for (int i = 0; i < length; i++)
    sums[i + 1] = count_plus (sums[i], series[i]);
  return sums;
}

static Count
between (const Count *sums, int start, int end)
{
  return count_minus (sums[end], sums[start]);
}

/* Where a stretch of one rate may begin or end. The best places always touch a match. */
static GArray *
candidate_places (const Count *series, int length)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (int));
  for (int i = 1; i < length; i++)
    if (series[i].matched > 0 || series[i - 1].matched > 0)
      g_array_append_val (all, i);

  GArray *places = g_array_new (FALSE, TRUE, sizeof (int));
  g_array_set_size (places, 1);
  guint count = MIN (all->len, MAX_PLACES);
  for (guint i = 0; i < count; i++)
    g_array_append_val (places, g_array_index (all, int, (gsize)i *(all->len - 1) / MAX (count - 1, 1)));
  g_array_append_val (places, length);
  return places;
}

/* The bounds of the stretches, 0 and @length among them, with the best penalised likelihood. */
static GArray *
partition (const Count *series, const Count *sums, int length)
{
  g_autoptr (GArray) candidates = candidate_places (series, length);
  const int *places = &g_array_index (candidates, int, 0);
  g_autofree double *best = g_new0 (double, candidates->len);
  g_autofree guint *previous = g_new0 (guint, candidates->len);
  double penalty = log (length) + CHANGE_PENALTY;
  for (guint end = 1; end < candidates->len; end++)
    {
      best[end] = -INFINITY;
      for (guint start = 0; start < end; start++)
        {
          double score = best[start] + log_likelihood (between (sums, places[start], places[end])) - penalty;
          if (score > best[end])
            {
              best[end] = score;
              previous[end] = start;
            }
        }
    }

  GArray *bounds = g_array_new (FALSE, FALSE, sizeof (int));
  for (guint i = candidates->len - 1; i > 0; i = previous[i])
    g_array_prepend_vals (bounds, &places[i], 1);
  return g_array_prepend_vals (bounds, &places[0], 1);
}

/* Half of the prior says that the fault did not exist before its onset. */
static double
log_evidence_before (Count count)
{
  return count.matched == 0 ? log1p (exp (log_evidence (count))) : log_evidence (count);
}

/* For each step of @around, the chance that the one rise in it takes effect there. */
static double *
onset_posterior (const Count *sums, StepSpan around)
{
  double *chances = g_new0 (double, around.end);
  double top = -INFINITY, total = 0;
  for (int i = around.start + 1; i < around.end; i++)
    {
      Count before = between (sums, around.start, i), after = between (sums, i, around.end);
      gboolean rises = count_rate (after) > count_rate (before);
      chances[i] = rises ? log_evidence_before (before) + log_evidence (after) : -INFINITY;
      top = MAX (top, chances[i]);
    }
  for (int i = around.start + 1; i < around.end; i++)
    {
      chances[i] = exp (chances[i] - top);
      total += chances[i];
    }
  for (int i = around.start + 1; i < around.end; i++)
    chances[i] /= total;
  return chances;
}

static StepSpan
shortest_range (const double *chances, StepSpan around)
{
  StepSpan best = around;
  double mass = 0, best_mass = 0;
  for (StepSpan range = { around.start, around.start }; range.end < around.end;)
    {
      mass += chances[range.end++];
      while (mass - chances[range.start] >= RANGE_MASS)
        mass -= chances[range.start++];
      int longer = (range.end - range.start) - (best.end - best.start);
      if (mass >= RANGE_MASS && (longer < 0 || (longer == 0 && mass > best_mass)))
        {
          best = range;
          best_mass = mass;
        }
    }
  return best;
}

static StepSpan
widen_if_narrow (const double *chances, StepSpan range, StepSpan around)
{
  while (range.end - range.start < NARROW_RANGE)
    {
      double earlier = range.start > around.start ? chances[range.start - 1] : 0;
      double later = range.end < around.end ? chances[range.end] : 0;
      if (MAX (earlier, later) < SMALL_CHANCE)
        break;
      if (earlier >= later)
        range.start--;
      else
        range.end++;
    }
  return range;
}

static Onset
locate_onset (const Count *sums, StepSpan around)
{
  g_autofree double *chances = onset_posterior (sums, around);
  StepSpan range = widen_if_narrow (chances, shortest_range (chances, around), around);

  /* Among equals, as when payloads had no runs, the last is the first one known to be bad. */
  int likeliest = range.start;
  for (int i = range.start; i < range.end; i++)
    if (chances[i] >= chances[likeliest])
      likeliest = i;
  return (Onset){ TRUE, range.start, likeliest, range.end - 1, between (sums, around.start, range.start) };
}

static double
rate_between (const Count *sums, const int *bounds, int first, int end)
{
  return count_rate (between (sums, bounds[first], bounds[end]));
}

Episode
episode_find (const Count *series, int length)
{
  Episode episode = { .span = { 0, length } };
  if (length < 2)
    return episode;

  g_autofree Count *sums = running_sums (series, length);
  g_autoptr (GArray) stretches = partition (series, sums, length);
  const int *bounds = &g_array_index (stretches, int, 0);

  /* The episode is the stretches from @first up to, but without, @end. */
  int end = (int)stretches->len - 1;
  while (end > 1
         && rate_between (sums, bounds, end - 1, end)
                <= QUIET_SHARE * rate_between (sums, bounds, end - 2, end - 1))
    end--;
  int first = end - 1;
  while (first > 0
         && rate_between (sums, bounds, first - 1, first)
                > QUIET_SHARE * rate_between (sums, bounds, first, end))
    first--;
  episode.span.end = bounds[end];

  gboolean worse =
      end > 1
      && rate_between (sums, bounds, end - 1, end) >= WORSE_FACTOR * rate_between (sums, bounds, 0, end - 1);
  if (first == 0 && !worse)
    return episode;

  StepSpan around =
      first > 0 ? (StepSpan){ bounds[first - 1], bounds[first + 1] } : (StepSpan){ 0, bounds[end] };
  episode.onset = locate_onset (sums, around);
  episode.span.start = episode.onset.likeliest;
  return episode;
}

int
change_point_likeliest (const Count *series, int length, gboolean rise)
{
  g_autofree Count *sums = running_sums (series, length);
  int best = 1;
  double best_score = -INFINITY;
  for (int i = 1; i < length; i++)
    {
      Count before = between (sums, 0, i), after = between (sums, i, length);
      double score = log_likelihood (before) + log_likelihood (after);
      if (score >= best_score && (count_rate (after) > count_rate (before)) == rise)
        {
          best = i;
          best_score = score;
        }
    }
  return best;
}

/* The stream with the most matches in the rate; NULL when only runs with no payload matched. */
static const char *
main_stream (const Tallies *tallies, const Measurements *measurements)
{
  g_autofree Count *series = tallies_count_by_step (tallies, &measurements->exposed);
  g_autoptr (GHashTable) matches = g_hash_table_new (g_str_hash, g_str_equal);
  const char *best = NULL;
  int most = 0;
  for (guint i = 0; i < tallies->steps->len; i++)
    {
      char *stream = tallies_step (tallies, i)->stream;
      if (stream == NULL)
        continue;
      int count = GPOINTER_TO_INT (g_hash_table_lookup (matches, stream)) + series[i].matched;
      g_hash_table_insert (matches, stream, GINT_TO_POINTER (count));
      if (count > most)
        best = stream;
      most = MAX (most, count);
    }
  return best;
}

/* The name of the nearest step of @stream from @start on, going by @direction; or NULL. */
static const char *
nearest_name (const Tallies *tallies, const char *stream, int start, int direction)
{
  for (int i = start; i >= 0 && i < (int)tallies->steps->len; i += direction)
    if (g_strcmp0 (tallies_step (tallies, i)->stream, stream) == 0)
      return tallies_step (tallies, i)->name;
  return NULL;
}

/* A change reaches a stream with its next payload. */
static const char *
name_in_stream (const Tallies *tallies, const char *stream, int step)
{
  const char *name = nearest_name (tallies, stream, step, 1);
  return name != NULL ? name : nearest_name (tallies, stream, step, -1);
}

OnsetNames
onset_names (const Tallies *tallies, const Measurements *measurements)
{
  Onset onset = measurements->onset;
  if (!onset.found)
    return (OnsetNames){ 0 };
  const char *stream = main_stream (tallies, measurements);
  return (OnsetNames){ nearest_name (tallies, stream, onset.earliest - 1, -1),
                       name_in_stream (tallies, stream, onset.earliest),
                       name_in_stream (tallies, stream, onset.likeliest),
                       name_in_stream (tallies, stream, onset.latest), stream == NULL };
}
