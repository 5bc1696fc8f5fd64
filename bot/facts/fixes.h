/* Finding the changes that people and bugs name. */
#pragma once

#include "bot/bot.h"
#include "bot/measure/fix_trail.h"

/* Adds to @trail the changes that had merged by Bot.now and are said to fix @bug: by their messages, by the
 * bug's links or by a person. What a person has ruled out is left out. */
gboolean fixes_add_named (Bot *bot, BugId bug, FixTrail *trail, GError **error);

/* Adds the cherry-picks of @trail's fixes, and the originals of those that are cherry-picks. */
gboolean fixes_add_copies (Bot *bot, BugId bug, FixTrail *trail, GError **error);

/* Whether a person said that @change is no fix of @bug. */
gboolean fix_is_ruled_out (Bot *bot, BugId bug, const Change *change, gboolean *out_ruled_out,
                           GError **error);

/* The one repository that payloads are built from and that @ref names. ERROR_NOT_FOUND when there is none.
 * The caller frees it. */
char *change_ref_repository (Bot *bot, const ChangeRef *ref, GError **error);

/* The change that @ref names, which is asked of git if it is not stored. A commit that a pull request brought
 * in gives that pull request. ERROR_NOT_FOUND when it has not merged. */
Change *change_ref_resolve (Bot *bot, const ChangeRef *ref, GError **error);
