/* How many runs there were, and how many of them matched. */
#pragma once

typedef struct
{
  int runs;
  int matched;
} Count;

static inline Count
count_plus (Count a, Count b)
{
  return (Count){ a.runs + b.runs, a.matched + b.matched };
}

static inline Count
count_minus (Count a, Count b)
{
  return (Count){ a.runs - b.runs, a.matched - b.matched };
}

/* 0 when there are no runs. */
static inline double
count_rate (Count count)
{
  return count.runs > 0 ? (double)count.matched / count.runs : 0;
}
