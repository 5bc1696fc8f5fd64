#include "bot/measure/streak.h"

#include <math.h>

#define MAX_CHANCE 0.01
#define MAX_CHANCE_AT_FIRST 0.02 /* for what has not failed before, whose rate is only a guess */
#define MIN_LENGTH 2
#define MIN_EARLIER_RUNS 2
#define MAX_EARLIER_RUNS 20

/* After this many clean runs, failures before them were a fault that has gone. */
#define CLEAN_RUNS_TO_FORGET 10

/* A pair that ended by itself could lie anywhere, and is chance in a short series more than 1 time in 20. */
#define RUNS_AROUND_ENDED_PAIR 40

/* A match that stands alone may be a wrong link. */
#define MAX_STRAYS 1

/* How many of the @failures in a row from step @start of @series it takes to rule out chance, or 0. */
static int
telling_failures (const Count *series, int start, int failures)
{
  Count earlier = { 0 };
  for (int i = start - 1; i >= 0; i--)
    if (earlier.runs < (earlier.matched == 0 ? CLEAN_RUNS_TO_FORGET : MAX_EARLIER_RUNS))
      earlier = count_plus (earlier, series[i]);
  if (earlier.runs < MIN_EARLIER_RUNS)
    return 0;

  /* Half a failure, since a few passing runs do not prove a rate of 0. */
  double rate = (earlier.matched + 0.5) / (earlier.runs + 1);
  for (int length = MIN_LENGTH; length <= failures; length++)
    if (pow (rate, length) < (earlier.matched == 0 ? MAX_CHANCE_AT_FIRST : MAX_CHANCE))
      return length;
  return 0;
}

FailureStreak
streak_measure (const gboolean *failed, guint n_runs)
{
  g_autofree Count *series = g_new (Count, n_runs + 1);
  for (guint i = 0; i < n_runs; i++)
    series[n_runs - 1 - i] = (Count){ 1, failed[i] != FALSE };

  guint length = 0;
  while (length < n_runs && failed[length])
    length++;
  return (FailureStreak){ length, telling_failures (series, (int)(n_runs - length), (int)length) };
}

typedef struct
{
  int last_green; /* -1 when there is none */
  StepSpan red;   /* up to the next green step */
  int clean_before;
  int matched;
} RedStretch;

/* Whoever looks at a whole series finds some pair of failures in it, as a flaky test often has. */
static gboolean
is_chance_pair (const RedStretch *stretch, int length, int all_runs, int strays)
{
  gboolean has_ended = stretch->red.end < length;
  return stretch->matched == 2 && (strays > 0 || (has_ended && all_runs < RUNS_AROUND_ENDED_PAIR));
}

Episode
streak_find (const Count *series, int length)
{
  const Episode none = { .span = { 0, length } };
  RedStretch latest = { 0 }, current = { .last_green = -1 };
  int strays = 0, all_runs = 0;
  for (int i = 0; i <= length; i++)
    {
      Count count = i < length ? series[i] : (Count){ 0 };
      if (count.matched > 0 && count.matched < count.runs)
        return none;

      all_runs += count.runs;
      if (count.matched > 0)
        {
          if (current.matched == 0)
            current.red.start = i;
          current.matched += count.matched;
          continue;
        }

      if (current.matched > 0 && (count.runs > 0 || i == length))
        {
          current.red.end = i;
          if (current.matched == 1)
            strays++;
          else
            latest = current;
          current = (RedStretch){ 0 };
        }
      if (count.runs > 0)
        {
          current.last_green = i;
          current.clean_before += count.runs;
        }
    }

  if (strays > MAX_STRAYS || is_chance_pair (&latest, length, all_runs, strays)
      || telling_failures (series, latest.red.start, latest.matched) == 0)
    return none;
  Onset onset = {
    TRUE, latest.last_green + 1, latest.red.start, latest.red.start, { latest.clean_before, 0 }
  };
  return (Episode){ onset, latest.red };
}
