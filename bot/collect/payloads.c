#include "bot/collect/payloads.h"

#include "bot/collect/checks.h"
#include "bot/collect/unread.h"
#include "bot/ports/payload_source.h"
#include "bot/ports/repositories.h"
#include "bot/ports/store_payloads.h"
#include "bot/ports/store_sources.h"
#include "bot/util/error.h"

typedef struct
{
  Bot *bot;
  const PayloadsConfig *source;
  Unread *unread;
  GHashTable *taken; /* payloads' names; one may have several documents */
} Intake;

void
collect_payloads_warn (json_object *summary, const char *warning)
{
  json_object *warnings = json_get (summary, "warnings");
  json_append_string (warnings != NULL ? warnings : json_put_array (summary, "warnings"), warning);
}

static gboolean
take (PayloadSink *sink, const char *name, const char *stamp, const PayloadRecord *record, GError **error)
{
  Intake *intake = sink->user_data;
  Store *store = intake->bot->store;
  unread_note (intake->unread, name, NULL);
  g_hash_table_add (intake->taken, g_strdup (record->payload->name));
  bot_progress (intake->bot, intake->source->name, g_hash_table_size (intake->taken), 0);
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_payload_put (store, record, error)
         && store_payload_stamp_set (store, intake->source->name, name, stamp, error)
         && store_commit (transaction, error)
         && !g_cancellable_set_error_if_cancelled (intake->bot->cancellable, error);
}

static void
miss (PayloadSink *sink, const char *name, const GError *fault, gboolean is_lasting)
{
  const Intake *intake = sink->user_data;
  if (is_lasting)
    unread_note_lasting (intake->unread, name, fault);
  else
    unread_note (intake->unread, name, fault);
}

gboolean
collect_payload_source (Bot *bot, const PayloadsConfig *source, json_object *summary, GError **error)
{
  g_autoptr (json_object) stamps = store_payload_stamps (bot->store, source->name, error);
  g_autoptr (Unread) unread = stamps != NULL ? unread_open (bot, SOURCE_PAYLOADS, source->name, error) : NULL;
  if (unread == NULL)
    return FALSE;

  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Intake intake = { bot, source, unread, taken };
  PayloadSink sink = { bot->now, stamps, unread_known (unread), miss, take, &intake };
  g_autoptr (GError) source_failure = NULL;
  g_autoptr (GError) failure = NULL;
  payload_source_read (source, &bot->config->network, &sink, &source_failure);
  json_put_int (summary, "read", json_get_int (summary, "read") + g_hash_table_size (taken));
  if ((g_hash_table_size (taken) > 0 && !store_payloads_infer_images (bot->store, error))
      || !unread_conclude (unread, source_failure, summary, &failure, error))
    return FALSE;
  return failure == NULL || fail (error, "payload source %s: %s", source->name, failure->message);
}

void
check_payload_sources (Bot *bot, json_object *checks)
{
  for (guint i = 0; i < bot->config->payloads->len; i++)
    {
      const PayloadsConfig *source = bot->config->payloads->pdata[i];
      g_autoptr (GError) problem = NULL;
      guint count;
      if (payload_source_count (source, &bot->config->network, &count, &problem) && count == 0)
        (void)fail (&problem, "%s has no payloads", source->url);
      check_report (checks, SOURCE_PAYLOADS, source->name, problem);
    }
  for (guint i = 0; i < bot->config->git->len; i++)
    {
      const GitConfig *entry = bot->config->git->pdata[i];
      g_autoptr (GError) problem = NULL;
      repositories_check (entry, &problem);
      check_report (checks, "git", entry->prefix, problem);
    }
}
