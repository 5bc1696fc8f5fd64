#include "adapters/chat/answer.h"
#include "adapters/chat/interpret.h"
#include "adapters/chat/message.h"
#include "bot/facts/project.h"
#include "bot/ports/store_chat.h"
#include "bot/render/table.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

static json_object *
view_new (const Delivery *delivery)
{
  json_object *view = json_object_new_object ();
  json_put_string (view, "slash", delivery->slash);
  json_put_string (view, "user_id", delivery->user_id);
  return view;
}

/* A site's broken template must not cost the sender their answer, so the built-in one stands in. */
static json_object *
render (const Config *config, Templates *templates, const Delivery *delivery, const char *name,
        json_object *view)
{
  ChatType type = delivery->workspace->config->type;
  g_autoptr (GError) error = NULL;
  json_object *message = message_render (config, templates, type, name, view, &error);
  if (message == NULL)
    {
      g_warning ("%s", error->message);
      g_autoptr (Templates) built_in = templates_new (NULL);
      message = message_render (config, built_in, type, name, view, NULL);
    }
  if (message != NULL)
    message_address (message, FALSE);
  return message;
}

json_object *
chat_notice (const Config *config, const Delivery *delivery, const char *reason)
{
  g_autoptr (Templates) templates = templates_new (config->templates_dir);
  g_autoptr (json_object) view = view_new (delivery);
  json_put_bool (view, reason, TRUE);
  return render (config, templates, delivery, "chat/notice", view);
}

static json_object *
render_error (Bot *bot, const Delivery *delivery, const Command *command, const GError *error)
{
  g_autoptr (json_object) view = view_new (delivery);
  json_put_string (view, "message", error->message);
  if (command != NULL && error_is (error, ERROR_USAGE))
    json_put (view, "help", command_help (command, AS_VISITOR));
  return render (bot->config, bot->templates, delivery, "chat/error", view);
}

/* A command with no template for chat shows what the terminal would. */
static gboolean
terminal_text_add (Bot *bot, const Command *command, json_object *result, json_object *view, GError **error)
{
  g_autofree char *name = command_template (command, "terminal");
  g_autofree char *text = templates_render (bot->templates, name, result, escape_line, error);
  g_autofree char *aligned = text ? table_align (text, NULL) : NULL;
  json_put_string (view, "text", aligned);
  return text != NULL;
}

static json_object *
render_result (Bot *bot, const Delivery *delivery, const Command *command, json_object *args,
               json_object *result)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (json_object) view = view_new (delivery);
  g_autofree char *name = command_template (command, "chat/commands");
  gboolean has_own = templates_has (bot->templates, name);
  if (!project_put (bot, view, &error)
      || (!has_own && !terminal_text_add (bot, command, result, view, &error)))
    return render_error (bot, delivery, NULL, error);

  json_put (view, "typed", json_object_get (args));
  json_put (view, "result", json_object_get (result));
  json_object *message = render (bot->config, bot->templates, delivery, has_own ? name : "chat/plain", view);
  if (message != NULL)
    message_address (message, (command->flags & COMMAND_WRITES) != 0);
  return message;
}

static gboolean
is_from_triager (const Delivery *delivery)
{
  return g_strv_contains ((const char *const *)delivery->workspace->config->triagers, delivery->user_id);
}

gboolean
chat_will_change (const Delivery *delivery)
{
  const Command *command = NULL;
  g_autoptr (json_object) args =
      is_from_triager (delivery) ? chat_interpret (delivery->typed, &command, NULL) : NULL;
  return args != NULL && (command->flags & COMMAND_WRITES);
}

static json_object *
change (Bot *bot, const Delivery *delivery, const Command *command, json_object *args)
{
  if (!is_from_triager (delivery))
    {
      g_message ("refused '%s' from %s, who is no triager", command->name, delivery->actor);
      return chat_notice (bot->config, delivery, "not_triager");
    }

  g_autoptr (GError) error = NULL;
  const char *const *keys = (const char *const *)delivery->keys;
  gboolean claimed = FALSE;
  if (!store_delivery_claim (bot->store, keys, clock_now (), &claimed, &error))
    return render_error (bot, delivery, NULL, error);
  if (!claimed)
    return NULL;

  g_autoptr (json_object) result = command_run (command, bot, args, &error);
  g_message ("%s ran '%s': %s", delivery->actor, command->name, result ? "done" : error->message);
  g_autoptr (GError) unrecorded = NULL;
  if (!store_delivery_end (bot->store, keys, !error_is (error, ERROR_TEMPORARY), &unrecorded))
    g_warning ("%s", unrecorded->message);
  return result ? render_result (bot, delivery, command, args, result)
                : render_error (bot, delivery, command, error);
}

json_object *
chat_answer (Bot *bot, const Delivery *delivery)
{
  g_autoptr (GError) error = NULL;
  const Command *command = NULL;
  g_autoptr (json_object) args = chat_interpret (delivery->typed, &command, &error);
  if (args != NULL && (command->flags & COMMAND_WRITES))
    return change (bot, delivery, command, args);

  g_autoptr (json_object) result = args ? command_run (command, bot, args, &error) : NULL;
  return result ? render_result (bot, delivery, command, args, result)
                : render_error (bot, delivery, command, error);
}
