/* Actions and the audit log. An action that names a bug which may not be shown is left out whole. */
#pragma once

#include "bot/bot.h"

/* The states in which an action waits for a person. */
extern const char *const states_to_decide[];

/* action_to_json () with `waiting`, its bug's `summary`, its exact `comment` and the fields `before` it.
 * A reopening has the `reopen_status`, and one that was rejected or undone has `stopped_by` and `stopped`. */
json_object *action_view (Bot *bot, gint64 id, GError **error);

/* action_view () of the newest @limit actions in @states, with ids below @before unless that is 0. */
json_object *actions_view (Bot *bot, const char *const *states, gint64 before, gsize limit, GError **error);

/* action_view () of each proposal to file @cluster, the newest first. */
json_object *cluster_actions_view (Bot *bot, const char *cluster, GError **error);

/* As store_audit_list (). */
json_object *audit_view (Bot *bot, BugId bug, gint64 since, gint64 limit, GError **error);
