#include "bot/report/delivery.h"

#include "bot/deliver/outbox.h"
#include "bot/ports/notifier.h"
#include "bot/ports/store_bugs.h"

gboolean
report_post_to_chat (Bot *bot, const ChatConfig *chat, json_object *facts, GError **error)
{
  return notifier_post (bot, chat, "chat/report", facts, error);
}

static void
named_bugs_add (json_object *facts, GArray *bugs)
{
  static const char *const lists[] = { "bugs", "new", "worse", "fixed", "blockers" };
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    JSON_FOREACH (row, json_get (facts, lists[i]))
      if (!bug_ids_contain (bugs, json_get_int (row, "bug")))
        g_array_append_vals (bugs, &(BugId){ json_get_int (row, "bug") }, 1);
}

gboolean
report_post_to_bug (Bot *bot, json_object *facts, GError **error)
{
  BugId id = bot->config->report.bug;
  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_FIELDS_ONLY, error);
  if (bug == NULL)
    return FALSE;

  g_autofree char *key =
      g_strdup_printf ("report:%" G_GINT64_FORMAT ":%s", id, json_get_string (facts, "week"));
  g_autoptr (Action) action = action_new (ACTION_REPORT, id, key);
  named_bugs_add (facts, action->mentions);
  action->reason = templates_render (bot->templates, "report/subject", facts, escape_line, error);
  action->text =
      action->reason ? templates_render (bot->templates, "report/summary", facts, escape_line, error) : NULL;
  return action->text != NULL && outbox_plan (bot, action, error);
}
