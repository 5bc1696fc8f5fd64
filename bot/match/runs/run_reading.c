#include "bot/match/runs/run_reading.h"

#include "bot/match/clusters/unexplained.h"
#include "bot/match/runs/log_reading.h"
#include "bot/match/symptom.h"
#include "bot/ports/store_runs.h"
#include "bot/text/line_time.h"
#include "bot/text/normalise.h"
#include "bot/text/prefix.h"
#include "bot/text/test_name.h"
#include "bot/util/glob.h"

#include <string.h>

/* The least line_score () at which a block of a log stands for a run's failure. */
#define LEAST_FOR_BLOCK 1.5
#define MIN_RUNS_FOR_CONSOLE 3
#define MAX_LINES_AFTER_REASON 40 /* a test that went on for longer had got over that error */

static Occurrence *
failure_new (const JobBaseline *baseline, const char *test, const char *text, const char *file)
{
  Occurrence *occurrence = g_new0 (Occurrence, 1);
  Symptom *symptom = &occurrence->symptom;
  symptom->is_failure = TRUE;
  symptom->test = g_strdup (test);
  symptom->sample = baseline_blank_usual (baseline, text);
  g_autoptr (Fault) fault = fault_read (test, symptom->sample);
  symptom->id = symptom_identify (fault);
  symptom->vague = fault_is_generic (fault);
  symptom->main_number = fault_main_line (fault) != NULL ? fault_main_line (fault)->number : 0;
  /* Here it means that the failure only says that it failed. */
  occurrence->aside = fault->gave_up && fault_is_generic (fault) && fault->n_frames == 0;
  occurrence->file = g_strdup (file);
  occurrence->repeats = 1;
  return occurrence;
}

static gboolean
append_line (const TextLine *line, gpointer text)
{
  g_autofree char *valid = g_utf8_make_valid (line->text, MIN (line->length, 2 * MAX_LINE_READ));
  g_string_append_c (g_string_append (text, valid), '\n');
  return TRUE;
}

typedef struct
{
  Store *store;
  const JobBaseline *baseline;
  const Run *run;
  GPtrArray *reported; /* Failure */
  GPtrArray *found;    /* Occurrence, from the logs */
} FailureSearch;

/* @span as a failure of @test, which may be NULL. */
static Occurrence *
read_span (const FailureSearch *search, const LogOutline *log, const Span *span, const char *test,
           GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  if (!store_text_walk_file (search->store, log->file, span->first, span->last, append_line, text, error))
    return NULL;
  Occurrence *occurrence = failure_new (search->baseline, test, text->str, log->file->name);
  g_autofree char *main = text_line_dup (text->str, MAX (occurrence->symptom.main_number, 1));
  occurrence->time = main != NULL ? line_time (main, strlen (main), search->run->finished) : 0;
  occurrence->aside = FALSE;
  occurrence->console = log->console;
  occurrence->line = span->first;
  occurrence->text = g_strdup (text->str);
  return occurrence;
}

static gboolean
add_span (FailureSearch *search, const LogOutline *log, const Span *span, GError **error)
{
  Occurrence *occurrence = read_span (search, log, span, span->test, error);
  if (occurrence == NULL)
    return FALSE;
  g_autofree char *main = text_line_dup (occurrence->text, MAX (occurrence->symptom.main_number, 1));
  gboolean is_reported = FALSE;
  for (guint i = 0; main != NULL && span->test == NULL && i < search->reported->len; i++)
    {
      const Failure *failure = search->reported->pdata[i];
      is_reported |= !failure->wrapper && strstr (failure->text, main) != NULL;
    }
  if (is_reported)
    occurrence_free (occurrence);
  else
    g_ptr_array_add (search->found, occurrence);
  return TRUE;
}

static gboolean
is_known_test (const FailureSearch *search, const char *test)
{
  for (guint i = 0; i < search->reported->len; i++)
    if (test_names_related (((const Failure *)search->reported->pdata[i])->test, test))
      return TRUE;
  for (guint i = 0; i < search->found->len; i++)
    if (g_strcmp0 (((const Occurrence *)search->found->pdata[i])->symptom.test, test) == 0)
      return TRUE;
  return FALSE;
}

#define log_at(logs, i) (&g_array_index ((logs)->outlines, LogOutline, i))

static gboolean
add_failed_tests (FailureSearch *search, const LogReading *logs, gboolean only_crashes, GError **error)
{
  for (guint i = 0; i < logs->outlines->len; i++)
    for (guint k = 0; k < log_at (logs, i)->tests->len; k++)
      {
        const Span *span = &g_array_index (log_at (logs, i)->tests, Span, k);
        /* A title by itself may as well be listed as running, or as flaky. */
        gboolean says_something = span->main != 0 || strchr (span->test, ' ') == NULL;
        gboolean is_wanted = !only_crashes || (span->traits & TRAIT_CRASH && log_at (logs, i)->console);
        if (says_something && is_wanted && !is_known_test (search, span->test)
            && !add_span (search, log_at (logs, i), span, error))
          return FALSE;
      }
  return TRUE;
}

static gboolean
is_wrapped (const Occurrence *failure)
{
  g_autoptr (Fault) fault = fault_read (failure->symptom.test, failure->symptom.sample);
  return fault_is_wrapped (fault);
}

/* It has no message, or none but that it failed, as is usual for a case that is a whole file or program. */
static gboolean
is_silent (const Fault *fault)
{
  const Statement *cause = fault_cause (fault);
  return strchr (fault->test, ' ') == NULL && fault->n_frames == 0
         && (cause == NULL || cause->line->kind != LINE_MESSAGE || cause->line->traits & TRAIT_GIVES_UP);
}

/* "Command returned non-zero exit status 2", while what the command said went to the console. */
static gboolean
only_ran_a_command (const Fault *fault)
{
  return fault_cause (fault) != NULL && line_only_gives_up (fault_cause (fault)->line);
}

/* Some runners put only the outer exception in their reports, or no reason at all, and print the cause in the
 * log. */
static gboolean
take_causes_from_log (const FailureSearch *search, const LogOutline *log, GPtrArray *reported, GError **error)
{
  for (guint i = 0; reported->len < OUTAGE_TESTS && i < reported->len; i++)
    for (guint k = 0; k < log->tests->len; k++)
      {
        Occurrence *failure = reported->pdata[i];
        const Span *span = &g_array_index (log->tests, Span, k);
        if ((!span->has_inner_cause && !failure->symptom.vague)
            || !test_names_equal (span->test, failure->symptom.test))
          continue;
        g_autoptr (Fault) fault = fault_read (failure->symptom.test, failure->symptom.sample);
        gboolean breaks_silence = failure->symptom.vague && span->traits & TRAIT_VERDICT
                                  && span->last - span->main <= MAX_LINES_AFTER_REASON && is_silent (fault);
        gboolean is_step = failure->symptom.vague && only_ran_a_command (fault);
        if (!breaks_silence && !is_step && (!span->has_inner_cause || fault_is_wrapped (fault)))
          continue;
        Occurrence *fuller = read_span (search, log, span, failure->symptom.test, error);
        if (fuller == NULL)
          return FALSE;
        gboolean says_more = breaks_silence || (is_step && !fuller->symptom.vague) || is_wrapped (fuller);
        reported->pdata[i] = says_more ? fuller : failure;
        occurrence_free (reported->pdata[i] == fuller ? failure : fuller);
      }
  return TRUE;
}

/* The console's, unless another log has a clearly better one. */
static gboolean
add_best_block (FailureSearch *search, const LogReading *logs, GError **error)
{
  const LogOutline *best = NULL;
  double best_score = LEAST_FOR_BLOCK;
  for (guint i = 0; i < logs->outlines->len; i++)
    {
      const LogOutline *log = log_at (logs, i);
      const Span *block = outline_best_block (log->outline);
      double score = block != NULL ? block->score + (log->console ? CLEARLY_BETTER : 0) : 0;
      if (score > best_score)
        {
          best = log;
          best_score = score;
        }
    }
  return best == NULL || add_span (search, best, outline_best_block (best->outline), error);
}

/* A package that does not compile, or that crashes, has no tests to report, so that counts beside any that
 * failed. */
static gboolean
add_fatal_block (FailureSearch *search, const LogReading *logs, GError **error)
{
  for (guint i = 0; i < logs->outlines->len; i++)
    if (outline_fatal_block (log_at (logs, i)->outline) != NULL
        && (log_at (logs, i)->console || search->found->len == 0))
      return add_span (search, log_at (logs, i), outline_fatal_block (log_at (logs, i)->outline), error);
  return TRUE;
}

static gboolean
find_in_logs (FailureSearch *search, const LogReading *logs, gboolean is_explained, gboolean is_telling,
              GError **error)
{
  if (!add_failed_tests (search, logs, is_explained && is_telling, error))
    return FALSE;
  if ((is_explained || search->found->len > 0) && !add_fatal_block (search, logs, error))
    return FALSE;
  return is_explained || search->found->len > 0 || add_best_block (search, logs, error);
}

/* A test that fails as often in passing runs is not why this one failed. */
static GPtrArray *
read_reported (const JobBaseline *baseline, const LogsConfig *config, GPtrArray *failures)
{
  GPtrArray *reported = g_ptr_array_new_with_free_func ((GDestroyNotify)occurrence_free);
  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (!failure_is_hard (failure) || baseline_has_failing_test (baseline, failure->test_id))
        continue;
      Occurrence *occurrence = failure_new (baseline, failure->test, failure->text, failure->file);
      occurrence->failure = failure->id;
      occurrence->aside |= occurrence->symptom.vague && glob_find (config->steps, failure->test) >= 0;
      g_ptr_array_add (reported, occurrence);
    }
  return reported;
}

RunOccurrences *
run_read_against (Store *store, const JobBaseline *baseline, const LogsConfig *config, const Run *run,
                  GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (store, run->id, error);
  if (failures == NULL)
    return NULL;
  g_autoptr (LogReading) logs = logs_read (store, baseline, run, failures, error);
  if (logs == NULL)
    return NULL;

  g_autoptr (GPtrArray) reported = read_reported (baseline, config, failures);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func ((GDestroyNotify)occurrence_free);
  FailureSearch search = { store, baseline, run, failures, found };
  for (guint i = 0; i < logs->outlines->len; i++)
    if (!take_causes_from_log (&search, log_at (logs, i), reported, error))
      return NULL;

  gboolean is_explained = FALSE, is_telling = FALSE;
  for (guint i = 0; i < reported->len; i++)
    {
      is_explained |= !((const Occurrence *)reported->pdata[i])->aside;
      is_telling |= !((const Occurrence *)reported->pdata[i])->symptom.vague;
    }
  if (!find_in_logs (&search, logs, is_explained, is_telling, error))
    return NULL;

  /* A step that merely failed gives way to the cause in the log. */
  if (!is_explained && found->len > 0)
    g_ptr_array_set_size (reported, 0);
  for (guint i = 0; i < reported->len; i++)
    ((Occurrence *)reported->pdata[i])->aside = FALSE;
  for (guint i = 0; i < found->len; i++)
    is_telling |= !((const Occurrence *)found->pdata[i])->symptom.vague;

  gboolean knows_console = baseline->is_own && baseline_runs (baseline->lines) >= MIN_RUNS_FOR_CONSOLE;
  /* With few passing runs to compare, a console is full of lines that others print. A remark in passing
   * does not stand against a failure that says why. */
  for (guint i = 0; i < logs->lines->len; i++)
    {
      Occurrence *line = logs->lines->pdata[i];
      line->symptom.sample = g_strdup (line->text);
      line->aside |= line->console && is_telling && (!knows_console || prefix_read (line->text).is_minor);
    }

  RunOccurrences *reading = g_new (RunOccurrences, 1);
  *reading = (RunOccurrences){ run->id, g_steal_pointer (&reported), g_array_ref (logs->surplus_keys) };
  g_ptr_array_extend_and_steal (reading->occurrences, g_steal_pointer (&found));
  g_ptr_array_extend_and_steal (reading->occurrences, g_ptr_array_ref (logs->lines));
  return reading;
}

RunOccurrences *
run_read (Store *store, Baselines *baselines, const LogsConfig *config, const Run *run, GError **error)
{
  const JobBaseline *baseline = baselines_get (baselines, run->job, error);
  return baseline != NULL ? run_read_against (store, baseline, config, run, error) : NULL;
}

void
run_occurrences_free (RunOccurrences *reading)
{
  g_ptr_array_unref (reading->occurrences);
  g_array_unref (reading->surplus_keys);
  g_free (reading);
}
