/* `audit`: who changed what, and why. */
#include "bot/commands/command.h"
#include "bot/deliver/review.h"
#include "bot/ports/store_audit.h"

static gboolean
may_show (Bot *bot, json_object *entry)
{
  BugId bug = json_get_int (entry, "bug");
  if (json_get_int (entry, "action") == 0)
    return bug == 0 || bot_may_show_bug (bot, bug);
  g_autoptr (Action) action = review_get (bot, json_get_int (entry, "action"), NULL);
  return action != NULL;
}

static json_object *
audit_run (Bot *bot, json_object *args, GError **error)
{
  gint64 since = json_get (args, "since") != NULL ? bot->now - json_get_int (args, "since") : 0;
  g_autoptr (json_object) entries =
      store_audit_list (bot->store, json_get_int (args, "bug"), since, json_get_int (args, "limit"), error);
  if (entries == NULL)
    return NULL;

  json_object *shown = json_object_new_array ();
  JSON_FOREACH (entry, entries)
    if (may_show (bot, entry))
      json_append (shown, json_object_get (entry));
  return shown;
}

static const Param params[] = {
  { "bug", PARAM_BUG },
  { "since", PARAM_DURATION },
  { "limit", PARAM_COUNT, .fallback = "100" },
  { 0 },
};
const Command command_audit = { "audit", audit_run, params };
