/* Carrying out a chat command. The caller owns each message. */
#pragma once

#include "adapters/chat/delivery.h"
#include "bot/bot.h"

/* Whether it is a change that its sender may make. */
gboolean chat_will_change (const Delivery *delivery);

/* Runs the command if its sender may. Every outcome is a message, except that a repeated delivery of a change
 * gives NULL. Changes are answered in the channel; questions and mistakes only to the sender. */
json_object *chat_answer (Bot *bot, const Delivery *delivery);

/* For when there is no Bot: the message of the template chat/notice, in which @reason is true. */
json_object *chat_notice (const Config *config, const Delivery *delivery, const char *reason);
