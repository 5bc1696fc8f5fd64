/* The text that goes into a bug, and the marker by which the bot knows that it arrived. */
#pragma once

#include "bot/model/action.h"
#include "bot/render/templates.h"

#define MESSAGE_MAX_CHARACTERS 16000

/* @text as valid UTF-8 that holds no control character, forges no marker and mentions nobody. */
char *message_defuse (const char *text);

/* message_defuse (), then cut to about MESSAGE_MAX_CHARACTERS, saying how much is left out. */
char *message_prepare (Templates *templates, const char *text, GError **error);

/* Such as regbot-3f9a61c07b2e5d48. It follows from the key alone, so it outlasts a lost database. */
char *message_token (const Action *action);

/* One comment for @actions (Action): their texts, then their markers. */
char *message_compose (GPtrArray *actions);

/* The comment by the bot's own account on @bug that holds @action's marker, or NULL. */
const BugComment *message_find (const Action *action, const Bug *bug);
