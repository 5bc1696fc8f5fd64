#include "bot/report/delivery.h"

#include "bot/deliver/outbox.h"
#include "bot/ports/notifier.h"
#include "bot/ports/store_bugs.h"

#define ROWS_SHOWN 10

gboolean
report_post_to_chat (Bot *bot, const ChatConfig *chat, json_object *facts, GError **error)
{
  return notifier_post (bot->config, bot->templates, chat, "chat/report", facts, error);
}

static void
bug_add (GArray *bugs, json_object *row)
{
  BugId bug = json_get_int (row, "bug");
  if (bug != 0 && !bug_ids_contain (bugs, bug))
    g_array_append_val (bugs, bug);
}

/* Each is read again before the comment goes out, so the long lists count only as far as a summary shows. */
static void
named_bugs_add (json_object *facts, GArray *bugs)
{
  static const char *const lists[] = { "bugs", "new", "worse", "fixed", "failed_fixes", "broke", "blockers" };
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (gsize row = 0; row < ROWS_SHOWN; row++)
      bug_add (bugs, json_at (json_get (facts, lists[i]), row));
  JSON_FOREACH (payload, json_get (facts, "payloads"))
    JSON_FOREACH (cause, json_get (payload, "causes"))
      bug_add (bugs, cause);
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
