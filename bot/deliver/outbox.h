/* The one way to write to the tracker. Policies plan actions; the stage deliver_outbox sends those that are
 * due. For a bug's past actions, use store_actions_list (). */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_actions.h"

/* Plans @action, which stays the caller's. Call it on every pass while the conclusion holds: an unsent action
 * with the same key takes the new text, and one that was sent, refused, rejected or undone stays as it is.
 *
 * Nothing is planned if the kind is off, if the bug is muted, restricted, opted out or outside the configured
 * products, if a bug that it names is restricted, or if none of its edits is left to do on this site. */
gboolean outbox_plan (Bot *bot, const Action *action, GError **error);

/* In one transaction, plans each of @actions (Action) and withdraws every other unsent action that the bot
 * planned for @subject, or for anything if @subject is NULL. Reports and people's requests are left alone. */
gboolean outbox_replan (Bot *bot, const Subject *subject, GPtrArray *actions, GError **error);

/* Only the withdrawing. */
gboolean outbox_withdraw_others (Bot *bot, const Subject *subject, GPtrArray *actions, GError **error);

/* Does @asked for bot->actor: at once in live mode, and never in a dry run. Its key may be NULL; a key that
 * was used before gives the earlier action. Returns the action as JSON, in the state that it reached.
 * What outbox_plan () would skip is an error here, except that kinds, mutes and products do not matter. */
json_object *outbox_request (Bot *bot, const Action *asked, GError **error);

/* Adds an entry about @action to the audit log. */
gboolean outbox_audit (Bot *bot, const Action *action, const char *actor, const char *event,
                       const char *reason, GError **error);

/* Gives a person's request its text and reason, from templates/by-hand/. */
gboolean outbox_describe (Bot *bot, Action *action, json_object *view, GError **error);

/* The stage that sends what is due. */
gboolean deliver_outbox (Bot *bot, json_object *summary, GError **error);
