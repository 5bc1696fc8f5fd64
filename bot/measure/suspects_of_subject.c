#include "bot/measure/suspect_range.h"
#include "bot/measure/suspects.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_payloads.h"
#include "bot/ports/store_runs.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* Judging by the runs of the first days keeps the ranking still while later ones come in. */
#pragma weak store_subject_links
#pragma weak store_shared_lines
#define FIRST_DAYS (3 * DAY)
#define SAMPLED_RUNS 8
#define MAX_FAILURES_PER_RUN 5

/* All of a subject's texts share one say, in these proportions. */
#define ONE_JOB ""
#define MATCHED_WEIGHT 1.0
#define ALONGSIDE_WEIGHT 0.3
#define SHARED_LINES_WEIGHT 1.0

static gboolean
add_run (Bot *bot, FailureTexts *texts, const Link *link, double weight, GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (bot->store, link->run, error);
  if (failures == NULL)
    return FALSE;
  if (link->test == NULL && link->text != NULL)
    failure_texts_add (texts, ONE_JOB, NULL, link->text, weight * MATCHED_WEIGHT);

  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (g_strcmp0 (failure->test, link->test) == 0)
        failure_texts_add (texts, ONE_JOB, failure->test, failure->text, weight * MATCHED_WEIGHT);
      else if (link->test == NULL && failure_is_hard (failure) && failures->len <= MAX_FAILURES_PER_RUN)
        failure_texts_add (texts, ONE_JOB, failure->test, failure->text,
                           weight * ALONGSIDE_WEIGHT / failures->len);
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
  if (links == NULL)
    return FALSE;

  guint sampled = MIN (links->len, SAMPLED_RUNS);
  for (guint i = 0; i < sampled; i++)
    if (!add_run (bot, texts, links->pdata[i * links->len / sampled], 1.0 / sampled, error))
      return FALSE;
  for (guint i = 0; i < links->len && !texts->on_older_code; i++)
    if (!note_older_code (bot, texts, links->pdata[i], older, error))
      return FALSE;

  g_autoptr (GPtrArray) lines = store_shared_lines (bot->store, subject, filter.until, error);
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
suspects_of_subject (Bot *bot, Subject subject, SuspectRange range, json_object *scope, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Payload) earliest = store_payload_get (bot->store, range.earliest, bot->now, &problem);
  g_autoptr (Payload) latest =
      earliest != NULL ? store_payload_get (bot->store, range.latest, bot->now, &problem) : NULL;
  if (error_is (problem, ERROR_NOT_FOUND))
    return suspects_none (range.latest, "no payload source describes the payloads of the onset");
  if (problem != NULL)
    return fail_null (error, "%s", problem->message);

  g_autoptr (GPtrArray) older = good_payloads (bot, range, earliest, latest, error);
  if (older == NULL)
    return NULL;
  if (older->len == 0)
    return suspects_none (latest->name, "no payload from before the onset is known");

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
