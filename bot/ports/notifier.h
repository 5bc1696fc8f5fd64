/* Messages that nobody asked for, sent to a chat's incoming webhook. */
#pragma once

#include "bot/config/config.h"

struct Templates;

/* Renders @template, which is written in chat markup (docs/configuration.md), and posts it as one message to
 * @chat, for which chat_has_webhook () holds. The template also sees `public_url` and `live`. After
 * ERROR_UNCONFIRMED the message must not be posted again. */
gboolean notifier_post (const Config *config, struct Templates *templates, const ChatConfig *chat,
                        const char *template, json_object *view, GError **error);
