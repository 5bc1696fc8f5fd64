#include "bot/match/runs/baselines.h"

#include "bot/match/runs/repeats.h"
#include "bot/ports/store_baselines.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_text.h"
#include "bot/text/line.h"

#include <math.h>

#define SAMPLED_RUNS 30
#define USUAL_SHARE 0.2
#define MAX_PATTERNS_PER_RUN 100000
#define MAX_CACHED_BYTES ((gsize)16 << 20)

struct Baselines
{
  Store *store;
  GHashTable *by_job;
  gsize cached_bytes;
};

static void
job_baseline_free (gpointer data)
{
  JobBaseline *baseline = data;
  baseline_free (baseline->lines);
  g_array_unref (baseline->failing_tests);
  g_free (baseline);
}

Baselines *
baselines_new (Store *store)
{
  Baselines *baselines = g_new (Baselines, 1);
  *baselines =
      (Baselines){ store, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, job_baseline_free) };
  return baselines;
}

void
baselines_free (Baselines *baselines)
{
  g_hash_table_unref (baselines->by_job);
  g_free (baselines);
}

const JobBaseline *
baselines_get (Baselines *baselines, const char *job, GError **error)
{
  JobBaseline *baseline = g_hash_table_lookup (baselines->by_job, job);
  if (baseline != NULL)
    return baseline;
  if (baselines->cached_bytes > MAX_CACHED_BYTES)
    {
      g_hash_table_remove_all (baselines->by_job);
      baselines->cached_bytes = 0;
    }

  g_autoptr (GBytes) own = store_baseline_get (baselines->store, job, error);
  if (own == NULL)
    return NULL;
  gboolean is_own = *job != '\0' && g_bytes_get_size (own) > 0;
  g_autoptr (GBytes) entries = is_own ? g_bytes_ref (own) : store_baseline_get (baselines->store, "", error);
  if (entries == NULL)
    return NULL;
  GArray *tests = store_tests_failing_in_passes (baselines->store, job, SAMPLED_RUNS, USUAL_SHARE, error);
  if (tests == NULL)
    return NULL;

  baseline = g_new (JobBaseline, 1);
  *baseline = (JobBaseline){ baseline_from_bytes (entries), is_own, tests };
  baselines->cached_bytes += g_bytes_get_size (entries);
  g_hash_table_insert (baselines->by_job, g_strdup (job), baseline);
  return baseline;
}

char *
baseline_blank_usual (const JobBaseline *baseline, const char *text)
{
  GString *kept = g_string_sized_new (strlen (text) + 1);
  g_autoptr (GString) normalised = g_string_new (NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free);
  for (LineWalk walk = { .rest = text }; line_walk_next (&walk);)
    {
      gsize start = kept->len;
      g_string_append_len (kept, walk.line, walk.length);
      normalise_line (walk.line, walk.length, normalised);
      if (normalised->len > 0 && baseline_discounts (baseline, normalised->str))
        {
          /* A tool's own lines stay, since they give the rest its shape. */
          g_ptr_array_set_size (lines, 0);
          line_read (&(LineContext){ 0 }, kept->str + start, 0, ORIGIN_MACHINE, lines);
          if (lines->len == 1 && line_can_be_evidence (line_at (lines, 0))
              && line_at (lines, 0)->kind != LINE_DETAIL)
            g_string_truncate (kept, start);
        }
      g_string_append_c (kept, '\n');
    }
  return g_string_free (kept, FALSE);
}

/* How many runs must print a line for it to be usual. */
static guint
often (const Baseline *lines)
{
  return MAX (2, (guint)ceil (USUAL_SHARE * baseline_runs (lines)));
}

gboolean
baseline_discounts (const JobBaseline *baseline, const char *normalised)
{
  return baseline_reaches (baseline->lines, normalised, often (baseline->lines));
}

gboolean
baseline_has (const JobBaseline *baseline, const char *normalised)
{
  const Baseline *lines = baseline->lines;
  guint least = baseline->is_own ? MIN (often (lines), baseline_runs (lines)) : often (lines);
  return baseline_reaches (lines, normalised, least);
}

gboolean
baseline_has_failing_test (const JobBaseline *baseline, TestId test)
{
  for (guint i = 0; i < baseline->failing_tests->len; i++)
    if (g_array_index (baseline->failing_tests, TestId, i) == test)
      return TRUE;
  return FALSE;
}

typedef struct
{
  Repeats *repeats;
  GString *normalised, *pattern, *patterns;
  GHashTable *seen;
} Lesson;

static gboolean
note_line (const TextLine *line, gpointer data)
{
  Lesson *lesson = data;
  normalise_line (line->text, line->length, lesson->normalised);
  line_pattern (lesson->normalised->str, lesson->pattern);
  if (repeats_find (lesson->repeats, lesson->normalised->str) == REPEAT_NONE
      && hash_set_add (lesson->seen, digest_line (lesson->pattern->str)))
    g_string_append_c (g_string_append (lesson->patterns, lesson->pattern->str), '\n');
  return g_hash_table_size (lesson->seen) < MAX_PATTERNS_PER_RUN;
}

/* Lines that repeat a failure which the run tolerated teach nothing: elsewhere that failure counts. */
static char *
read_patterns (Store *store, RunId run, GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (store, run, error);
  if (failures == NULL)
    return NULL;
  g_autoptr (Repeats) repeats = repeats_new (failures);
  g_autoptr (GString) normalised = g_string_new (NULL);
  g_autoptr (GString) pattern = g_string_new (NULL);
  g_autoptr (GString) patterns = g_string_new (NULL);
  g_autoptr (GHashTable) seen = hash_set_new ();
  if (!store_text_walk (store, run, TEXT_LOG, note_line,
                        &(Lesson){ repeats, normalised, pattern, patterns, seen }, error))
    return NULL;
  return g_string_free (g_steal_pointer (&patterns), FALSE);
}

typedef struct
{
  Bot *bot;
  GArray *sample;      /* RunId */
  GPtrArray *patterns; /* of each of those */
  guint64 unstored;    /* a bit for each that was read from its logs */
} Learning;

static gboolean
gather_patterns (Learning *learning, GError **error)
{
  for (guint i = 0; i < learning->sample->len; i++)
    {
      RunId run = g_array_index (learning->sample, RunId, i);
      char *patterns = NULL;
      if (g_cancellable_set_error_if_cancelled (learning->bot->cancellable, error)
          || !store_patterns_get (learning->bot->store, run, &patterns, error))
        return FALSE;
      learning->unstored |= (guint64)(patterns == NULL) << i;
      if (patterns == NULL && (patterns = read_patterns (learning->bot->store, run, error)) == NULL)
        return FALSE;
      g_ptr_array_add (learning->patterns, patterns);
    }
  return TRUE;
}

/* The SymptomIds of @job whose main line passing runs are now known to print. */
static GArray *
find_discounted (Store *store, const char *job, const Baseline *lines, GError **error)
{
  g_autoptr (GPtrArray) symptoms = store_job_symptoms (store, job, error);
  if (symptoms == NULL)
    return NULL;
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (SymptomId));
  for (guint i = 0; i < symptoms->len; i++)
    {
      const Symptom *symptom = symptoms->pdata[i];
      g_autofree char *line = text_line_dup (symptom->sample, symptom->main_number);
      g_autofree char *normalised = line != NULL ? normalise_line_dup (line, -1) : NULL;
      if (normalised != NULL && baseline_reaches (lines, normalised, often (lines)))
        g_array_append_val (ids, symptom->id);
    }
  return ids;
}

static gboolean
learn_job (Bot *bot, const char *job, gint64 *read, GError **error)
{
  Store *store = bot->store;
  BaselineState state = BASELINE_CURRENT;
  g_autoptr (GArray) sample = store_passing_sample (store, job, SAMPLED_RUNS, error);
  if (sample == NULL || !store_baseline_state (store, job, sample, &state, error))
    return FALSE;
  if (state == BASELINE_CURRENT)
    return TRUE;

  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func (g_free);
  Learning learning = { bot, sample, patterns };
  if (!gather_patterns (&learning, error))
    return FALSE;
  g_autoptr (Baseline) lines = baseline_learn (patterns);
  g_autoptr (GBytes) entries = baseline_to_bytes (lines);
  g_autoptr (GArray) discounted = find_discounted (store, job, lines, error);
  g_autoptr (Transaction) transaction = discounted != NULL ? store_begin (store, error) : NULL;
  if (transaction == NULL || !store_baseline_put (store, job, sample, entries, error))
    return FALSE;

  for (guint i = 0; i < sample->len; i++)
    if (learning.unstored >> i & 1
        && !store_patterns_put (store, g_array_index (sample, RunId, i), patterns->pdata[i], error))
      return FALSE;
  for (guint i = 0; i < discounted->len; i++)
    if (!store_job_reread (store, job, g_array_index (discounted, SymptomId, i), error))
      return FALSE;
  if (state == BASELINE_MISTAKEN && !store_job_reread (store, job, 0, error))
    return FALSE;
  *read += __builtin_popcountll (learning.unstored);
  return store_commit (transaction, error);
}

gboolean
baselines_learn (Bot *bot, RunId *out_last, gint64 *out_read, GError **error)
{
  RunId learnt = 0;
  if (!store_number_get (bot->store, BASELINES_CURSOR, &learnt, error))
    return FALSE;
  g_autoptr (GPtrArray) jobs = store_jobs_with_new_runs (bot->store, learnt, out_last, error);
  if (jobs == NULL || jobs->len == 0)
    return jobs != NULL;

  g_ptr_array_add (jobs, g_strdup (""));
  for (guint i = 0; i < jobs->len; i++)
    if (!learn_job (bot, jobs->pdata[i], out_read, error))
      return FALSE;
  return store_number_set (bot->store, BASELINES_CURSOR, *out_last, error);
}
