#include "bot/report/schedule.h"

#include "bot/collect/freshness.h"
#include "bot/ports/store_report.h"
#include "bot/ports/store_sources.h"
#include "bot/report/delivery.h"
#include "bot/report/report.h"
#include "bot/util/clock.h"

#define MAX_MISSED_WEEKS 4
/* How long a sender that died keeps others from sending in its place. */
#define CLAIM_TIME (15 * MINUTE)
/* Time for several more polls of a source that failed, as one does while the network comes up. */
#define SOURCE_PATIENCE HOUR
#define WAITING_KEY "report.waiting_since"

typedef struct
{
  const char *name;
  const ChatConfig *chat;                                          /* for a chat */
  gboolean (*send) (Bot *bot, json_object *facts, GError **error); /* for the others */
} Destination;

/* Starts the wait for @week's failing sources, unless that has been done. */
static gboolean
has_waited (Bot *bot, Week week, gboolean *out_waited, GError **error)
{
  gint64 since = 0;
  if (!store_number_get (bot->store, WAITING_KEY, &since, error))
    return FALSE;
  *out_waited = since >= week.end && bot->now - since >= SOURCE_PATIENCE;
  return since >= week.end || store_number_set (bot->store, WAITING_KEY, bot->now, error);
}

/* After downtime, the week's runs must have been read and matched first, since a report is sent only once. A
 * source that goes on failing is given up on, and the report says when it was last read. */
static gboolean
is_ready (Bot *bot, Week week, gboolean *out_ready, GError **error)
{
  g_autoptr (json_object) sources = sources_freshness (bot, error);
  g_autoptr (json_object) totals =
      sources ? store_report_totals (bot->store, week.start, week.end, error) : NULL;
  if (totals == NULL)
    return FALSE;

  gboolean all_read = TRUE;
  *out_ready = json_get_int (totals, "unmatched") == 0;
  JSON_FOREACH (source, sources)
    {
      *out_ready &= json_get_time (source, "last_attempt") >= week.end;
      all_read &= json_get_time (source, "last_success") >= week.end;
    }
  return !*out_ready || all_read || has_waited (bot, week, out_ready, error);
}

/* The oldest week that is due after the one that started at @sent. A new destination gets only the latest. */
static gboolean
next_week (Bot *bot, gint64 sent, Week *out_week)
{
  const ReportConfig *config = &bot->config->report;
  Week week = week_containing (config, bot->now);
  while (week.due > bot->now)
    week = week_before (config, week);
  /* With a margin, so that a change of time zone repeats no week. */
  for (int missed = 1;
       sent != 0 && missed < MAX_MISSED_WEEKS && week_before (config, week).start > sent + 2 * DAY; missed++)
    week = week_before (config, week);
  *out_week = week;
  return week.start > sent + 2 * DAY;
}

/* Takes the right to send the week after @sent, unless another process has taken it or sent that. */
static gboolean
claim (Bot *bot, const char *sent_key, const char *claim_key, gint64 sent, gboolean *out_claimed,
       GError **error)
{
  gint64 sent_now = 0, claimed_at = 0;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL || !store_number_get (bot->store, sent_key, &sent_now, error)
      || !store_number_get (bot->store, claim_key, &claimed_at, error))
    return FALSE;
  *out_claimed = sent_now == sent && ABS (bot->now - claimed_at) >= CLAIM_TIME;
  return !*out_claimed
         || (store_number_set (bot->store, claim_key, bot->now, error) && store_commit (transaction, error));
}

static gboolean
destination_serve (Bot *bot, const Destination *destination, json_object *summary, GError **error)
{
  g_autofree char *sent_key = g_strconcat ("report.sent.", destination->name, NULL);
  g_autofree char *claim_key = g_strconcat ("report.claim.", destination->name, NULL);
  gint64 sent = 0;
  if (!store_number_get (bot->store, sent_key, &sent, error))
    return FALSE;

  for (Week week; next_week (bot, sent, &week); sent = week.start)
    {
      gboolean ready = FALSE, claimed = FALSE;
      if (!is_ready (bot, week, &ready, error)
          || (ready && !claim (bot, sent_key, claim_key, sent, &claimed, error)))
        return FALSE;
      if (!claimed)
        return TRUE;

      g_autoptr (json_object) facts = report_facts (bot, week, error);
      gboolean done = facts != NULL
                      && (destination->chat ? report_post_to_chat (bot, destination->chat, facts, error)
                                            : destination->send (bot, facts, error))
                      && store_number_set (bot->store, sent_key, week.start, error);
      if (!store_number_set (bot->store, claim_key, 0, done ? error : NULL) || !done)
        return FALSE;
      json_put_int (summary, "sent", json_get_int (summary, "sent") + 1);
    }
  return TRUE;
}

/* One that fails holds up no other. The first error is the one reported. */
static void
destination_try (Bot *bot, const Destination *destination, json_object *summary, GError **first_error)
{
  g_autoptr (GError) error = NULL;
  if (!destination_serve (bot, destination, summary, &error) && *first_error == NULL)
    g_propagate_prefixed_error (first_error, g_steal_pointer (&error),
                                "the weekly report to %s: ", destination->name);
}

gboolean
report_send_if_due (Bot *bot, json_object *summary, GError **error)
{
  const ReportConfig *config = &bot->config->report;
  g_autoptr (GError) first_error = NULL;
  json_put_int (summary, "sent", 0);
  if (bot->is_replay)
    return TRUE;

  for (guint i = 0; i < bot->config->chat->len; i++)
    {
      const ChatConfig *chat = bot->config->chat->pdata[i];
      g_autofree char *name = g_strconcat ("chat ", chat->name, NULL);
      if (g_strv_contains ((const char *const *)config->chat, chat->name))
        destination_try (bot, &(Destination){ name, chat }, summary, &first_error);
    }
  if (config->mail.url != NULL)
    destination_try (bot, &(Destination){ "mail", .send = report_mail }, summary, &first_error);
  if (config->bug != 0)
    destination_try (bot, &(Destination){ "the tracking bug", .send = report_post_to_bug }, summary,
                     &first_error);

  if (first_error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&first_error));
  return FALSE;
}
