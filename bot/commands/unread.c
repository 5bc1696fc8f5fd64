/* `unread` and `unread dismiss`: the items that their sources cannot give. */
#include "bot/collect/unread.h"
#include "bot/collect/freshness.h"
#include "bot/commands/command.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_sources.h"
#include "bot/util/error.h"

static json_object *
list_run (Bot *bot, G_GNUC_UNUSED json_object *args, GError **error)
{
  g_autoptr (json_object) sources = sources_freshness (bot, error);
  if (sources == NULL)
    return NULL;

  g_autoptr (json_object) items = json_object_new_array ();
  JSON_FOREACH (source, sources)
    {
      g_autoptr (json_object) rows = store_unread_list (bot->store, json_get_string (source, "kind"),
                                                        json_get_string (source, "name"), error);
      if (rows == NULL)
        return NULL;
      JSON_FOREACH (row, rows)
        json_append (items, json_object_get (row));
    }
  return g_steal_pointer (&items);
}

const Command command_unread = { "unread", list_run, NULL, COMMAND_LOCAL };

static gboolean
is_named (json_object *row, const char *pattern)
{
  const char *item = json_get_string (row, "item");
  return g_pattern_match_simple (pattern, item)
         || (unread_bug (row) != 0 && g_str_equal (pattern, item + strlen (UNREAD_BUG_PREFIX)));
}

static gboolean
dismiss (Bot *bot, json_object *row, GError **error)
{
  const char *item = json_get_string (row, "item");
  AuditEntry entry = { bot->now, bot->actor, "dismiss", unread_bug (row), .reason = item };
  return store_unread_dismiss (bot->store, json_get_string (row, "kind"), json_get_string (row, "source"),
                               item, error)
         && store_audit_add (bot->store, &entry, error);
}

static json_object *
dismiss_run (Bot *bot, json_object *args, GError **error)
{
  const char *pattern = json_get_string (args, "item");
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (json_object) rows = transaction != NULL ? list_run (bot, NULL, error) : NULL;
  if (rows == NULL)
    return NULL;

  g_autoptr (json_object) result = json_object_new_object ();
  json_object *dismissed = json_put_array (result, "dismissed");
  JSON_FOREACH (row, rows)
    if (is_named (row, pattern))
      {
        if (!dismiss (bot, row, error))
          return NULL;
        json_append_string (dismissed, json_get_string (row, "item"));
      }
  if (json_length (dismissed) == 0)
    return fail_null_with (error, ERROR_NOT_FOUND, "no unread item is '%s'; `regbot unread` lists them",
                           pattern);
  return store_commit (transaction, error) ? g_steal_pointer (&result) : NULL;
}

static const Param dismiss_params[] = {
  { "item", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_REST },
  { 0 },
};
const Command command_unread_dismiss = { "unread dismiss", dismiss_run, dismiss_params,
                                         COMMAND_WRITES | COMMAND_LOCAL };
