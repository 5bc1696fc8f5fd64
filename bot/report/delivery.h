/* Sends one report to one place. */
#pragma once

#include "bot/bot.h"

gboolean report_post_to_chat (Bot *bot, const ChatConfig *chat, json_object *facts, GError **error);

/* Through the outbox, so not in a dry run. */
gboolean report_post_to_bug (Bot *bot, json_object *facts, GError **error);
