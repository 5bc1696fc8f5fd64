#include "adapters/chat/message.h"
#include "adapters/chat/markup.h"
#include "adapters/chat/workspace.h"
#include "bot/ports/notifier.h"

json_object *
message_render (const Config *config, Templates *templates, ChatType type, const char *template,
                json_object *view, GError **error)
{
  g_autoptr (json_object) whole = json_object_new_object ();
  json_put_string (whole, "public_url", config->http.public_url);
  json_put_string (whole, "tracker_url", config->tracker.url);
  json_put_bool (whole, "live", config->mode == MODE_LIVE);
  if (json_object_is_type (view, json_type_array))
    json_put (whole, "result", json_object_get (view));
  else
    json_merge (whole, view);

  g_autofree char *markup = templates_render (templates, template, whole, markup_escape, error);
  if (markup == NULL)
    return NULL;
  g_autofree char *text = markup_convert (markup, type);
  json_object *message = json_object_new_object ();
  json_put_string (message, "text", text);
  if (type == CHAT_MATTERMOST)
    json_put_bool (message, "skip_slack_parsing", TRUE);
  else
    json_put_bool (message, "unfurl_links", FALSE);
  return message;
}

void
message_address (json_object *message, gboolean in_channel)
{
  json_put_string (message, "response_type", in_channel ? "in_channel" : "ephemeral");
}

gboolean
notifier_post (const Config *config, Templates *templates, const ChatConfig *chat, const char *template,
               json_object *view, GError **error)
{
  g_autoptr (Workspace) workspace = workspace_open (chat, error);
  g_autoptr (json_object) message =
      workspace ? message_render (config, templates, chat->type, template, view, error) : NULL;
  return message != NULL
         && workspace_post (workspace, &config->network, workspace->webhook_url, message, error);
}
