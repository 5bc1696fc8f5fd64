#include "bot/announce/news.h"
#include "bot/ports/notifier.h"
#include "bot/ports/store_chat.h"
#include "bot/util/error.h"

#define SHOWN_OF_A_KIND 5

/* {KIND: {count, items, more}} */
static json_object *
view_make (json_object *news)
{
  json_object *view = json_object_new_object ();
  JSON_FOREACH (item, news)
    {
      const char *kind = json_get_string (item, "kind");
      json_object *group = json_get (view, kind);
      if (group == NULL)
        json_put_array (group = json_put_object (view, kind), "items");

      gint64 count = json_get_int (group, "count") + 1;
      json_put_int (group, "count", count);
      json_put_int (group, "more", MAX (count - SHOWN_OF_A_KIND, 0));
      if (count <= SHOWN_OF_A_KIND)
        json_append (json_get (group, "items"), json_object_get (json_get (item, "facts")));
    }
  return view;
}

static gboolean
chat_tell (Bot *bot, const ChatConfig *chat, json_object *news, json_object *summary, GError **error)
{
  g_autoptr (json_object) untold = store_news_untold (bot->store, chat->name, news, error);
  if (untold == NULL)
    return FALSE;
  g_autoptr (json_object) view = view_make (untold);
  g_autoptr (GError) failure = NULL;
  if (json_length (untold) == 0
      || notifier_post (bot->config, bot->templates, chat, "chat/announcement", view, &failure)
      || error_is (failure, ERROR_UNCONFIRMED))
    {
      json_put_int (summary, chat->name, json_length (untold));
      if (!store_news_told (bot->store, chat->name, news, bot->now, error))
        return FALSE;
    }
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
news_announce (Bot *bot, json_object *news, json_object *summary, GError **error)
{
  gboolean all_told = TRUE;
  for (guint i = 0; i < bot->config->chat->len && !bot->is_replay; i++)
    if (chat_has_webhook (bot->config->chat->pdata[i]))
      all_told &= chat_tell (bot, bot->config->chat->pdata[i], news, summary, all_told ? error : NULL);
  return all_told;
}
