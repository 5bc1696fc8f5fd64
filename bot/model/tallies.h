/* One release's runs, counted by job and payload. Every measurement is a pure function of these. */
#pragma once

#include "bot/model/count.h"
#include "bot/model/run.h"

/* A job whose variants changed is two of these. */
typedef struct
{
  char *name;
  GStrv variants; /* their names, with "job" last */
  GStrv values;   /* one for each; that of "job" is @name */
} TallyJob;

#define VARIANT_JOB "job"

/* The value of a variant that a job does not have. */
#define VARIANT_UNSET "unset"

/* Borrowed; VARIANT_UNSET when @job has no such variant. */
const char *job_variant (const TallyJob *job, const char *variant);

/* A place in payload order. Runs with no payload are placed by their day. */
typedef struct
{
  char *name;   /* a payload, or a date */
  char *stream; /* NULL for a date */
  gint64 time;
} Step;

typedef enum
{
  CODE_UNFIXED,
  CODE_UNKNOWN, /* there is a fix, and it is not known whether the payload has it */
  CODE_FIXED,
  CODE_FIXED_FROM_UNFIXED, /* an upgrade to the fix, from a version of the same release without it */
} CodeState;

/* The runs of one job on one payload. */
typedef struct
{
  gint64 id;
  int job;          /* index in Tallies.jobs */
  int step;         /* index in Tallies.steps */
  const char *from; /* what the upgrades started from, or NULL */
  int runs;
  int blind; /* failed before most tests ran, or with a damaged report: a fault may have gone unseen */
  int passed;
  gint64 passed_seconds;

  /* The rest is about one subject. */
  int matched;
  int inconclusive; /* not matched, and blind or with the subject's test failing for another reason */
  CodeState code;
  int not_run;     /* left the subject's test out, and so were taken from @runs */
  int unconfirmed; /* clean, but not known to have run the test: no evidence for a fix */
} Cell;

typedef struct
{
  GPtrArray *jobs;   /* TallyJob */
  GPtrArray *steps;  /* Step, oldest first */
  GArray *cells;     /* Cell, by id */
  GHashTable *texts; /* owns each Cell.from */
} Tallies;

/* A run that matched, or in which a test failed. */
typedef struct
{
  RunId run;
  gint64 cell;         /* Cell.id */
  const char *release; /* interned */
  gint64 finished;
  gint64 seconds; /* 0 when not known */
  gboolean blind;
} CountedRun;

/* Whether @counted, which are by run, have @run. Ask in order of runs, with a @cursor that starts at 0. */
gboolean counted_runs_reach (GArray *counted, RunId run, guint *cursor);

/* The runs of one job on one day, or those of them in which one test failed. Its strings are borrowed. */
typedef struct
{
  const char *release;
  const char *job;
  const char *test; /* NULL for the job as a whole */
  int day;
  int failed;
  int runs;  /* only for the job */
  int blind; /* only for the job; a test's failures in such runs are left out */
  gint64 test_id;
} DayTally;

/* The steps from @start up to, but without, @end. */
typedef struct
{
  int start;
  int end;
} StepSpan;

Tallies *tallies_new (void);
void tallies_free (Tallies *tallies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Tallies, tallies_free)

/* Has cells of its own and shares the rest. */
Tallies *tallies_copy (const Tallies *tallies);

/* These return the new index. @variants is an object of strings, or NULL. */
int tallies_add_job (Tallies *tallies, const char *name, json_object *variants);
int tallies_add_step (Tallies *tallies, const char *name, const char *stream, gint64 time);

/* A copy of @text that lasts as long as @tallies. Equal texts give the same pointer. */
const char *tallies_keep_text (Tallies *tallies, const char *text);

/* Puts the steps in order, once all cells are added. */
void tallies_sort_steps (Tallies *tallies);

/* NULL when there is no such cell. */
Cell *tallies_find_cell (const Tallies *tallies, gint64 id);

static inline const TallyJob *
tallies_job (const Tallies *tallies, int index)
{
  return tallies->jobs->pdata[index];
}

static inline const Step *
tallies_step (const Tallies *tallies, int index)
{
  return tallies->steps->pdata[index];
}

static inline StepSpan
tallies_span (const Tallies *tallies)
{
  return (StepSpan){ 0, (int)tallies->steps->len };
}

/* Declares @cell, which parentheses would prevent. NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOREACH_CELL(cell, tallies)                                                                          \
  for (guint cell##_index = 0, cell##_left = 1; cell##_left && cell##_index < (tallies)->cells->len;         \
       cell##_index++)                                                                                       \
    for (Cell *cell = (cell##_left = 0, &g_array_index ((tallies)->cells, Cell, cell##_index));              \
         !cell##_left; cell##_left = 1)
/* NOLINTEND(bugprone-macro-parentheses) */

#define CODE_BIT(state) (1U << (state))

/* Which runs to count. Members left at 0 select everything, except @span. */
typedef struct
{
  StepSpan span;
  const gboolean *jobs; /* by index */
  guint skipped_code;   /* CODE_BIT()s */
  gboolean conclusive;  /* leave out the runs in which the fault could not have shown */
} Selection;

gboolean selection_has (const Selection *selection, const Cell *cell);

Count tallies_count (const Tallies *tallies, const Selection *selection);

/* One Count for each job, or each step, of @tallies. The caller frees them. */
Count *tallies_count_by_job (const Tallies *tallies, const Selection *selection);
Count *tallies_count_by_step (const Tallies *tallies, const Selection *selection);
