#include "bot/facts/suspect_range.h"
#include "bot/facts/suspects.h"
#include "bot/match/clusters/shared_lines.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_payloads.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* Judging by the runs of the first days keeps the ranking still while later ones come in. */
#define FIRST_DAYS (3 * DAY)
#define SAMPLED_RUNS 8
#define MAX_ALONGSIDE 5
#define MOST_RUNS 0.7

/* All of a subject's texts share one say, in these proportions. */
#define ONE_JOB ""
#define MATCHED_WEIGHT 1.0
#define ALONGSIDE_WEIGHT 0.3
#define SHARED_LINES_WEIGHT 1.0

static gboolean
has_test (gconstpointer failure, gconstpointer test)
{
  return g_str_equal (((const Failure *)failure)->test, test);
}

/* Whether @test failed in most of @runs, each an array of Failure. */
static gboolean
fails_in_most (const GPtrArray *runs, const char *test)
{
  guint count = 0;
  for (guint i = 0; i < runs->len; i++)
    count += g_ptr_array_find_with_equal_func (runs->pdata[i], test, has_test, NULL);
  return count >= MOST_RUNS * runs->len;
}

/* A failure that was found in a log has its frames and its test there, not in a report. */
static gboolean
add_logged_failure (Store *store, FailureTexts *texts, const Link *link, double weight, GError **error)
{
  g_autoptr (GPtrArray) failures = store_occurrences_list (store, link->run, OCCURRENCES_FAILURES, error);
  const char *text = link->test == NULL ? link->text : NULL;
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    {
      const Occurrence *failure = failures->pdata[i];
      text = failure->symptom.id == link->symptom && failure->failure == 0 ? failure->text : text;
    }
  if (text != NULL)
    failure_texts_add (texts, ONE_JOB, link->test, text, weight);
  return failures != NULL;
}

/* What each sampled run matched on, and the tests that nearly always fail along with that. */
static gboolean
add_runs (Bot *bot, FailureTexts *texts, const GPtrArray *links, GError **error)
{
  guint sampled = MIN (links->len, SAMPLED_RUNS);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < sampled; i++)
    {
      GPtrArray *failures =
          store_run_failures (bot->store, ((Link *)links->pdata[i * links->len / sampled])->run, error);
      if (failures == NULL)
        return FALSE;
      g_ptr_array_add (runs, failures);
    }

  for (guint i = 0; i < sampled; i++)
    {
      const Link *link = links->pdata[i * links->len / sampled];
      const GPtrArray *failures = runs->pdata[i];
      if (!add_logged_failure (bot->store, texts, link, MATCHED_WEIGHT / sampled, error))
        return FALSE;
      for (guint j = 0; j < failures->len; j++)
        {
          const Failure *failure = failures->pdata[j];
          if (g_strcmp0 (failure->test, link->test) == 0)
            failure_texts_add (texts, ONE_JOB, failure->test, failure->text, MATCHED_WEIGHT / sampled);
          else if (j < MAX_ALONGSIDE && failure_is_hard (failure) && fails_in_most (runs, failure->test))
            failure_texts_add (texts, ONE_JOB, failure->test, failure->text,
                               ALONGSIDE_WEIGHT / sampled / failures->len);
        }
    }
  return TRUE;
}

/* A failure that comes with the date and not with the code strikes old payloads too. */
static gboolean
note_older_code (Bot *bot, FailureTexts *texts, const Link *link, const GPtrArray *older, GError **error)
{
  g_autoptr (Run) run = store_run_get (bot->store, link->run, error);
  for (guint i = 0; run != NULL && i < older->len; i++)
    texts->on_older_code |= g_strcmp0 (run->payload, ((Payload *)older->pdata[i])->name) == 0;
  return run != NULL;
}

static gboolean
gather_texts (Bot *bot, Subject subject, LinkFilter filter, const GPtrArray *older, FailureTexts *texts,
              GError **error)
{
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, subject, &filter, error);
  if (links != NULL && links->len == 0 && filter.until < bot->now)
    {
      filter.until = bot->now;
      return gather_texts (bot, subject, filter, older, texts, error);
    }
  if (links == NULL || !add_runs (bot, texts, links, error))
    return FALSE;
  for (guint i = 0; i < links->len && !texts->on_older_code; i++)
    if (!note_older_code (bot, texts, links->pdata[i], older, error))
      return FALSE;

  g_autoptr (GPtrArray) lines = shared_lines_find (bot->store, subject, filter.until, error);
  g_autofree char *causes = lines != NULL ? unusual_lines_join (lines, FALSE) : NULL;
  if (causes != NULL && *causes != '\0')
    failure_texts_add (texts, ONE_JOB, NULL, causes, SHARED_LINES_WEIGHT);
  return causes != NULL;
}

/* The payloads of @latest's stream from before the onset. */
static GPtrArray *
good_payloads (Bot *bot, SuspectRange range, const Payload *earliest, const Payload *latest, GError **error)
{
  g_autoptr (Payload) last_good =
      range.last_good != NULL ? store_payload_get (bot->store, range.last_good, bot->now, NULL) : NULL;
  GPtrArray *older = payloads_before (bot, payload_same_line (earliest, latest) ? earliest : latest, error);
  gint64 limit = last_good != NULL ? last_good->created : earliest->created;
  while (older != NULL && older->len > 0 && ((Payload *)older->pdata[older->len - 1])->created > limit)
    g_ptr_array_remove_index (older, older->len - 1);
  return older;
}

json_object *
suspects_of_subject (Bot *bot, Subject subject, SuspectRange range, const Scope *scope, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Payload) earliest = store_payload_get (bot->store, range.earliest, bot->now, &problem);
  g_autoptr (Payload) latest =
      earliest != NULL ? store_payload_get (bot->store, range.latest, bot->now, &problem) : NULL;
  if (error_is (problem, ERROR_NOT_FOUND))
    return suspects_none (range.latest, "no source says which commits the onset's runs tested");
  if (latest == NULL)
    return fail_null (error, "%s", problem->message);

  g_autoptr (GPtrArray) older = good_payloads (bot, range, earliest, latest, error);
  if (older == NULL)
    return NULL;
  if (older->len == 0)
    return suspects_none (latest->name, "nothing from before the onset is known");

  LinkFilter filter = { earliest->created, MIN (latest->created + FIRST_DAYS, bot->now),
                        *latest->release != '\0' ? latest->release : NULL };
  g_autoptr (FailureTexts) texts = failure_texts_new (&bot->config->suspects);
  g_autoptr (GPtrArray) runs =
      store_runs_list (bot->store, &(RunFilter){ .payload = latest->name, .until = bot->now }, error);
  if (runs == NULL || !gather_texts (bot, subject, filter, older, texts, error))
    return NULL;

  failure_texts_add_scope (texts, scope, runs);
  return suspects_between (bot, ((Payload *)older->pdata[older->len - 1])->name, latest->name, texts, error);
}
