/* Messages as Slack and Mattermost take them. The caller owns each. */
#pragma once

#include "bot/bot.h"

/* {text} from a template in chat markup. Besides @view, which is `result` if it is an array, the template
 * sees `public_url`, `tracker_url` and `live`. */
json_object *message_render (const Config *config, Templates *templates, ChatType type, const char *template,
                             json_object *view, GError **error);

/* Makes @message the answer to a command, which the channel sees, or else only the person who asked. */
void message_address (json_object *message, gboolean in_channel);
