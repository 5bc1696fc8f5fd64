/* People's decisions on actions. Each is made for bot->actor and goes into the audit log. @reason may be
 * NULL. An action that the asker may not see is ERROR_NOT_FOUND. */
#pragma once

#include "bot/bot.h"
#include "bot/model/action.h"

/* For all of @ids (gint64) or none. Both give the actions as JSON; approving also sends them. */
json_object *review_approve (Bot *bot, GArray *ids, const char *reason, GError **error);
json_object *review_reject (Bot *bot, GArray *ids, const char *reason, GError **error);

/* Restores the fields that an action changed, unless anyone has changed them since, and retracts its comment.
 * Gives the action that does so, as outbox_request () does. */
json_object *review_undo (Bot *bot, gint64 id, const char *reason, GError **error);
