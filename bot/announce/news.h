/* What chat is told without being asked. */
#pragma once

#include "bot/bot.h"

/* All that holds now, as an array of {kind, key, quiet, facts}. The kinds, and their facts:
 *
 *   alarm        {since, reason}
 *   stale        {kind, name, last_success, error}
 *   regression   subject_facts ()
 *   proposal     action_to_json ()
 *
 * Sources have been polled since @polling_since. Restricted bugs are left out unless @bot is on the terminal.
 */
json_object *news_gather (Bot *bot, gint64 polling_since, GError **error);

/* Sends each chat that has a webhook one message, with the news that it has not been told. */
gboolean news_announce (Bot *bot, gint64 polling_since, json_object *summary, GError **error);
