/* What chat is told without being asked. */
#pragma once

#include "bot/bot.h"

/* All that holds now, as an array of {kind, key, quiet, facts}, without restricted bugs. Sources have been
 * polled since @polling_since. The kinds, and their facts:
 *
 *   alarm        {since, reason}
 *   stale        {kind, name, last_success, error}
 *   regression   subject_facts ()
 *   proposal     action_to_json () */
json_object *news_gather (const Bot *bot, gint64 polling_since, GError **error);

/* Sends each chat that has a webhook one message, with the part of @news that it has not been told. */
gboolean news_announce (Bot *bot, json_object *news, json_object *summary, GError **error);
