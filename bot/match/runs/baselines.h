/* What is usual in each job: the lines that its passing runs print, and the tests that fail in them. */
#pragma once

#include "bot/bot.h"
#include "bot/model/failure.h"
#include "bot/text/baseline.h"

typedef struct
{
  Baseline *lines;
  gboolean is_own;       /* otherwise the job has no passing run with logs, and these are the whole site's */
  GArray *failing_tests; /* TestId */
} JobBaseline;

/* The stored baselines behind a cache, for one thread. */
typedef struct Baselines Baselines;

Baselines *baselines_new (Store *store);
void baselines_free (Baselines *baselines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Baselines, baselines_free)

/* With an empty @job, the whole site's. It lasts until the next call. */
const JobBaseline *baselines_get (Baselines *baselines, const char *job, GError **error);

/* Whether passing runs print a line like @normalised so often that it is no evidence. One run is not enough.
 */
gboolean baseline_discounts (const JobBaseline *baseline, const char *normalised);

/* @text with a blank line for each that it discounts. */
char *baseline_blank_usual (const JobBaseline *baseline, const char *text);

/* Whether it is no news in a log. Where one passing run is all that the job has, that one decides. */
gboolean baseline_has (const JobBaseline *baseline, const char *normalised);

gboolean baseline_has_failing_test (const JobBaseline *baseline, TestId test);

/* Learns anew for the jobs that have had runs since the last call, and has the failed runs read again that
 * this changes. @out_last is the highest run id that it has considered. Call it outside any transaction,
 * while no Baselines is in use. */
gboolean baselines_learn (Bot *bot, RunId *out_last, gint64 *out_read, GError **error);

/* The key of store_number_get () for how far that has come. */
#define BASELINES_CURSOR "match.learned_run"
