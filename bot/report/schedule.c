#include "bot/report/schedule.h"

#include "bot/collect/freshness.h"
#include "bot/collect/steady_clock.h"
#include "bot/ports/store_report.h"
#include "bot/ports/store_sources.h"
#include "bot/report/delivery.h"
#include "bot/report/mail.h"
#include "bot/report/report.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define MAX_MISSED_WEEKS 4
/* How long a sender that died keeps others from sending in its place. */
#define CLAIM_TIME (15 * MINUTE)
/* Time for several more polls of a source that failed, as one does while the network comes up. */
#define SOURCE_PATIENCE HOUR
#define WAITING_KEY "report.waiting_since"

typedef enum
{
  TO_CHAT,
  TO_MAIL,
  TO_BUG,
} Channel;

typedef struct
{
  Channel channel;
  const char *name;
  const ChatConfig *chat; /* for a chat */
} Destination;

typedef struct
{
  Bot *bot;
  ClockState clock;
  gint64 sent;
  json_object *problems; /* texts; none of them holds up another destination */
} Round;

/* What is stored about a destination. Weeks are given by their start. */
typedef struct
{
  gint64 week;        /* the last that was sent, or 0 */
  gint64 sent_at;     /* when */
  gint64 week_before; /* what @week was before that day's reports */
  gint64 claimed_at;  /* while a process is sending, else 0 */
} Record;

static const struct
{
  const char *prefix;
  glong offset;
} RECORD_KEYS[] = {
  { "report.sent.", G_STRUCT_OFFSET (Record, week) },
  { "report.sent_at.", G_STRUCT_OFFSET (Record, sent_at) },
  { "report.sent_before.", G_STRUCT_OFFSET (Record, week_before) },
  { "report.claim.", G_STRUCT_OFFSET (Record, claimed_at) },
};

static gboolean
record_read (Bot *bot, const Destination *destination, Record *record, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (RECORD_KEYS); i++)
    {
      g_autofree char *key = g_strconcat (RECORD_KEYS[i].prefix, destination->name, NULL);
      if (!store_number_get (bot->store, key, G_STRUCT_MEMBER_P (record, RECORD_KEYS[i].offset), error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
record_write (Bot *bot, const Destination *destination, const Record *record, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  for (gsize i = 0; transaction != NULL && i < G_N_ELEMENTS (RECORD_KEYS); i++)
    {
      g_autofree char *key = g_strconcat (RECORD_KEYS[i].prefix, destination->name, NULL);
      if (!store_number_set (bot->store, key, G_STRUCT_MEMBER (gint64, record, RECORD_KEYS[i].offset), error))
        return FALSE;
    }
  return transaction != NULL && store_commit (transaction, error);
}

/* What was sent by a clock that ran ahead does not count, or it would silence those weeks' real reports. */
static gint64
last_week_sent (const Round *round, const Record *record)
{
  gint64 now = bot_time_of_day (round->bot);
  gint64 week = record->sent_at > now + HOUR ? record->week_before : record->week;
  return round->clock.is_steady && week > now ? 0 : week;
}

/* Starts the wait for @week's failing sources, unless that has been done. */
static gboolean
has_waited (Bot *bot, Week week, gboolean *out_waited, GError **error)
{
  gint64 since = 0;
  if (!store_number_get (bot->store, WAITING_KEY, &since, error))
    return FALSE;
  gboolean has_begun = since >= week.end && since <= bot->now;
  *out_waited = has_begun && bot->now - since >= SOURCE_PATIENCE;
  return has_begun || store_number_set (bot->store, WAITING_KEY, bot->now, error);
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

/* Takes the right to send what follows @record, unless another process has taken it or sent that. */
static gboolean
claim (Bot *bot, const Destination *destination, const Record *record, gboolean *out_claimed, GError **error)
{
  Record current = { 0 };
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL || !record_read (bot, destination, &current, error))
    return FALSE;
  *out_claimed = current.week == record->week && current.sent_at == record->sent_at
                 && ABS (bot->now - current.claimed_at) >= CLAIM_TIME;
  current.claimed_at = bot->now;
  return !*out_claimed
         || (record_write (bot, destination, &current, error) && store_commit (transaction, error));
}

static void
problem_add (Round *round, const Destination *destination, const char *message, const char *consequence)
{
  g_autofree char *problem =
      g_strdup_printf ("the weekly report to %s: %s%s", destination->name, message, consequence);
  json_append_string (round->problems, problem);
}

/* Whether the report is out. One whose answer was lost counts as out: nobody can be asked whether it arrived.
 */
static gboolean
week_send (Round *round, const Destination *destination, Week week)
{
  Bot *bot = round->bot;
  g_autoptr (GError) error = NULL;
  g_autoptr (json_object) facts = report_facts (bot, week, &error);
  if (facts != NULL && destination->channel == TO_CHAT)
    report_post_to_chat (bot, destination->chat, facts, &error);
  else if (facts != NULL && destination->channel == TO_MAIL)
    report_mail (bot, facts, round->problems, &error);
  else if (facts != NULL)
    report_post_to_bug (bot, facts, &error);

  gboolean may_be_out = error_is (error, ERROR_UNCONFIRMED);
  if (error != NULL)
    problem_add (round, destination, error->message,
                 may_be_out ? "; it may have arrived, so it is not sent again" : "");
  return error == NULL || may_be_out;
}

static gboolean
destination_serve (Round *round, const Destination *destination, GError **error)
{
  Bot *bot = round->bot;
  Record record = { 0 };
  if (!record_read (bot, destination, &record, error))
    return FALSE;

  for (Week week; next_week (bot, last_week_sent (round, &record), &week);)
    {
      gboolean ready = FALSE, claimed = FALSE;
      if (!is_ready (bot, week, &ready, error)
          || (ready && !claim (bot, destination, &record, &claimed, error)))
        return FALSE;
      if (!claimed)
        return TRUE;

      record.claimed_at = 0;
      if (!week_send (round, destination, week))
        return record_write (bot, destination, &record, error);
      if (ABS (bot->now - record.sent_at) >= DAY)
        record.week_before = last_week_sent (round, &record) ?: week.start - WEEK;
      record.week = week.start;
      record.sent_at = bot->now;
      if (!record_write (bot, destination, &record, error))
        return FALSE;
      round->sent++;
    }
  return TRUE;
}

/* Under the same claim as a new report, so that two processes do not both send it. */
static gboolean
deferred_mail_serve (Round *round, const Destination *destination, GError **error)
{
  Bot *bot = round->bot;
  Record record = { 0 };
  gboolean is_owed = FALSE, claimed = FALSE;
  if (!report_mail_is_owed (bot, &is_owed, error) || !record_read (bot, destination, &record, error)
      || (is_owed && !claim (bot, destination, &record, &claimed, error)))
    return FALSE;
  if (!claimed)
    return TRUE;

  gboolean done = report_mail_owed (bot, round->problems, error);
  record.claimed_at = 0;
  return record_write (bot, destination, &record, done ? error : NULL) && done;
}

static void
destination_try (Round *round, const Destination *destination)
{
  g_autoptr (GError) error = NULL;
  if (destination->channel == TO_MAIL && !deferred_mail_serve (round, destination, &error))
    problem_add (round, destination, error->message, "");
  g_clear_error (&error);
  if (!destination_serve (round, destination, &error))
    problem_add (round, destination, error->message, "");
}

gboolean
report_send_if_due (Bot *bot, json_object *summary, GError **error)
{
  const ReportConfig *config = &bot->config->report;
  g_autoptr (json_object) problems = json_object_new_array ();
  Round round = { bot, .problems = problems };
  json_put_int (summary, "sent", 0);
  if (!steady_clock_read (bot, &round.clock, error))
    return FALSE;
  if (bot->is_replay || round.clock.has_leaped)
    return TRUE;

  for (guint i = 0; i < bot->config->chat->len; i++)
    {
      const ChatConfig *chat = bot->config->chat->pdata[i];
      g_autofree char *name = g_strconcat ("chat ", chat->name, NULL);
      if (g_strv_contains ((const char *const *)config->chat, chat->name))
        destination_try (&round, &(Destination){ TO_CHAT, name, chat });
    }
  if (config->mail.url != NULL)
    destination_try (&round, &(Destination){ TO_MAIL, "mail" });
  if (config->bug != 0)
    destination_try (&round, &(Destination){ TO_BUG, "the tracking bug" });
  json_put_int (summary, "sent", round.sent);

  g_autoptr (GString) message = g_string_new (NULL);
  JSON_FOREACH (problem, problems)
    g_string_append_printf (message, "%s%s", message->len > 0 ? "; " : "", json_object_get_string (problem));
  return message->len == 0 || fail (error, "%s", message->str);
}
