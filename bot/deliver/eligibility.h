/* Whether an action may go out, and whether it waits for a person. Asked when it is planned, and again with
 * freshly read bugs just before it is sent. */
#pragma once

#include "bot/bot.h"
#include "bot/model/action.h"
#include "bot/model/site.h"

#define BOT_ACTOR "regbot"

/* Live mode, with a server to write to. */
gboolean eligibility_is_live (const Bot *bot);

/* Fits @action's edit to @bug and the site. Fails with ERROR_DENIED and the reason if it may not go out.
 * @bug is NULL for a new bug, or one that has not been read yet. */
gboolean eligibility_admit (Bot *bot, Action *action, const Bug *bug, Site *site, GError **error);

/* Puts an unsent action in the state that the configuration and people's decisions give it. */
void eligibility_assign_state (const Bot *bot, Action *action);

/* Whether only its having been planned in a dry run keeps @action waiting for approval. */
gboolean eligibility_is_backlog (const Bot *bot, const Action *action);

/* Whether the asker may see @action: it names no bug that they may not see. */
gboolean eligibility_may_show (Bot *bot, const Action *action);

/* A stored action. One that the asker may not see is ERROR_NOT_FOUND. */
Action *eligibility_get_action (Bot *bot, gint64 id, GError **error);

/* A stored bug with its history; TRUE and NULL for one that is not stored. */
gboolean eligibility_find_bug (Bot *bot, BugId id, Bug **out_bug, GError **error);
