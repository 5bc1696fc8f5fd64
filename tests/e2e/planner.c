/* A pass whose policy is a file, so that the outbox can be tested with any action:
 *
 *   planner CONFIG NOW ACTIONS.json
 *
 * reads the bugs, plans the actions and delivers them. It prints the summary, with `errors`. */
#include "bot/collect/bugs.h"
#include "bot/deliver/outbox.h"
#include "bot/ports/input.h"
#include "bot/util/clock.h"

static const char *plan_path;

static gboolean
read_action (json_object *entry, Action *action, GError **error)
{
  action->reason = g_strdup (json_get_string (entry, "reason"));
  action->text = g_strdup (json_get_string (entry, "text"));
  action->needs_approval = json_get_bool (entry, "needs_approval");
  g_array_unref (action->mentions);
  action->mentions = bug_ids_from_json (json_get (entry, "mentions"));
  bug_edit_from_json (entry, &action->edit);
  return action_kind_parse (json_get_string (entry, "kind"), &action->kind, error);
}

static gboolean
plan_from_file (Bot *bot, G_GNUC_UNUSED json_object *summary, GError **error)
{
  g_autofree char *text = input_read_text (plan_path, G_MAXINT, error);
  g_autoptr (json_object) entries = text != NULL ? json_parse (text, -1, error) : NULL;
  g_autoptr (GPtrArray) actions = g_ptr_array_new_with_free_func ((GDestroyNotify)action_free);
  JSON_FOREACH (entry, entries)
    {
      Action *action =
          action_new (ACTION_COMMENT, json_get_int (entry, "bug"), json_get_string (entry, "key"));
      g_ptr_array_add (actions, action);
      if (!read_action (entry, action, error))
        return FALSE;
    }
  return entries != NULL && outbox_replan (bot, NULL, actions, error);
}

int
main (int argc, char **argv)
{
  static gboolean (*const STAGES[]) (Bot *, json_object *, GError **) = { collect_bugs, plan_from_file,
                                                                          deliver_outbox };
  g_autoptr (GError) error = NULL;
  g_return_val_if_fail (argc == 4, 2);
  g_autoptr (Config) config = config_load (argv[1], &error);
  g_autoptr (Bot) bot = config != NULL ? bot_open (config, &error) : NULL;
  if (bot == NULL || !time_parse (argv[2], &bot->now, &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }
  bot->clock_is_fixed = TRUE;
  plan_path = argv[3];

  g_autoptr (json_object) summary = json_object_new_object ();
  json_object *errors = json_put_array (summary, "errors");
  for (gsize i = 0; i < G_N_ELEMENTS (STAGES); i++, g_clear_error (&error))
    if (!STAGES[i](bot, summary, &error))
      json_append_string (errors, error->message);
  g_print ("%s\n", json_format (summary));
  return json_length (errors) > 0;
}
