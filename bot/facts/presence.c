#include "bot/facts/presence.h"

#include "bot/ports/store_changes.h"
#include "bot/ports/store_payloads.h"

/* {head: whether it contains @change}, as far as it is stored. */
static json_object *
ancestry_of (Bot *bot, const Change *change, json_object *shipments, GArray *gaps, GError **error)
{
  json_object *known = store_ancestry_get (bot->store, change->commit, error);
  if (known == NULL)
    return NULL;

  JSON_FOREACH (shipment, shipments)
    if (json_get (known, json_get_string (shipment, "commit")) == NULL)
      {
        GitQuery query = { ASK_ANCESTRY, change->repository, change->commit };
        gaps_add (gaps, change->repository, git_queries_ask (bot->git_queries, query)->message);
        break;
      }
  return known;
}

/* {payload: FixPresence} for the payloads with an image from the repository. */
static json_object *
presence_by_git (Bot *bot, const Change *change, GArray *gaps, GError **error)
{
  g_autoptr (json_object) shipments = store_repository_shipments (bot->store, change->repository, error);
  if (shipments == NULL)
    return NULL;
  g_autoptr (json_object) ancestry =
      change->commit != NULL ? ancestry_of (bot, change, shipments, gaps, error) : json_object_new_object ();
  if (ancestry == NULL)
    return NULL;

  json_object *by_payload = json_object_new_object ();
  JSON_FOREACH (shipment, shipments)
    {
      const char *payload = json_get_string (shipment, "payload"),
                 *head = json_get_string (shipment, "commit");
      FixPresence presence = json_get (ancestry, head) == NULL ? FIX_UNKNOWN
                             : json_get_bool (ancestry, head)  ? FIX_PRESENT
                                                               : FIX_ABSENT;
      if (json_get (by_payload, payload) == NULL || json_get_int (by_payload, payload) == FIX_PRESENT
          || presence == FIX_ABSENT)
        json_put_int (by_payload, payload, presence);
    }
  return by_payload;
}

/* A changelog says where a change arrives, so the payloads before that in the same stream lack it. */
static gboolean
fill_from_changelogs (Bot *bot, const Change *change, const GPtrArray *payloads, FixPresence *presence,
                      GError **error)
{
  g_autoptr (json_object) rows = store_changelog_holders (bot->store, change, error);
  if (rows == NULL)
    return FALSE;

  g_autoptr (GHashTable) holders = g_hash_table_new (g_str_hash, g_str_equal);
  JSON_FOREACH (row, rows)
    g_hash_table_add (holders, (char *)json_get_string (row, "payload"));

  g_autoptr (GPtrArray) arrivals = g_ptr_array_new ();
  for (guint i = 0; i < payloads->len; i++)
    {
      Payload *payload = payloads->pdata[i];
      if (!g_hash_table_contains (holders, payload->name))
        continue;
      presence[i] = presence[i] == FIX_UNKNOWN ? FIX_PRESENT : presence[i];
      if (g_ptr_array_find_with_equal_func (arrivals, payload, (GEqualFunc)payload_same_line, NULL))
        continue;

      g_ptr_array_add (arrivals, payload);
      for (guint j = 0; j < i; j++)
        if (presence[j] == FIX_UNKNOWN && payload_same_line (payloads->pdata[j], payload))
          presence[j] = FIX_ABSENT;
    }
  return TRUE;
}

FixPresence *
presence_of_change (Bot *bot, const Change *change, const GPtrArray *payloads, GArray *gaps, GError **error)
{
  g_autoptr (json_object) by_git = presence_by_git (bot, change, gaps, error);
  if (by_git == NULL)
    return NULL;

  g_autofree FixPresence *presence = g_new0 (FixPresence, payloads->len + 1);
  for (guint i = 0; i < payloads->len; i++)
    {
      const Payload *payload = payloads->pdata[i];
      if (json_get (by_git, payload->name) != NULL)
        presence[i] = json_get_int (by_git, payload->name);
      else if (payload->complete)
        presence[i] = FIX_ABSENT;
    }
  return fill_from_changelogs (bot, change, payloads, presence, error) ? g_steal_pointer (&presence) : NULL;
}
