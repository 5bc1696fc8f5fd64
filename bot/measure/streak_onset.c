#include "bot/measure/streak_onset.h"

/* The clean runs that must come before a streak: a few for one of three runs or more, more for one of two,
 * which a flaky test often has, and more still for a fault that was there before. */
#define CLEAN_BEFORE 2
#define CLEAN_BEFORE_PAIR 5
#define CLEAN_BEFORE_RETURN 10

/* A pair that ended by itself could lie anywhere, and is chance in a short series more than 1 time in 20. */
#define RUNS_AROUND_ENDED_PAIR 40

/* A match that stands alone may be a wrong link. */
#define MAX_STRAYS 1

typedef struct
{
  int last_green; /* -1 when there is none */
  StepSpan red;   /* up to the next green step */
  int clean_before;
  int matched;
  gboolean follows_a_match;
} RedStretch;

static gboolean
is_convincing (const RedStretch *stretch, int length, int all_runs, int strays)
{
  if (stretch->follows_a_match && stretch->clean_before < CLEAN_BEFORE_RETURN)
    return FALSE;
  if (stretch->matched > 2)
    return stretch->clean_before >= CLEAN_BEFORE;
  gboolean goes_on = stretch->red.end == length;
  return stretch->matched == 2 && strays == 0 && stretch->clean_before >= CLEAN_BEFORE_PAIR
         && (goes_on || all_runs >= RUNS_AROUND_ENDED_PAIR);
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
          current = (RedStretch){ .follows_a_match = TRUE };
        }
      if (count.runs > 0)
        {
          current.last_green = i;
          current.clean_before += count.runs;
        }
    }

  if (strays > MAX_STRAYS || !is_convincing (&latest, length, all_runs, strays))
    return none;
  Onset onset = {
    TRUE, latest.last_green + 1, latest.red.start, latest.red.start, { latest.clean_before, 0 }
  };
  return (Episode){ onset, latest.red };
}
