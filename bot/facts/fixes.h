/* Finding the changes that people and bugs name. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/repositories.h"

typedef enum
{
  FIX_FROM_PERSON,
  FIX_FROM_LINK,
  FIX_FROM_TITLE,
} FixOrigin;

typedef struct
{
  GPtrArray *changes;    /* Change */
  GArray *origins;       /* FixOrigin, one for each */
  json_object *unmerged; /* [reference] */
  json_object *gaps;     /* [{repo, reason}] */
} Fixes;

Fixes *fixes_new (void);
void fixes_free (Fixes *fixes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fixes, fixes_free)

/* Takes over @change. One that is there already keeps its origin. */
void fixes_add (Fixes *fixes, Change *change, FixOrigin origin);

/* What had merged by Bot.now and is said to fix @bug, without what a person has ruled out. */
Fixes *fixes_of_bug (Bot *bot, Repositories *repositories, BugId bug, GError **error);

/* The one repository that payloads are built from and that @ref names. ERROR_NOT_FOUND when there is none.
 * The caller frees it. */
char *change_ref_repository (Bot *bot, const ChangeRef *ref, GError **error);

/* The change that @ref names, from the store or else from git. A commit that a pull request brought in gives
 * that pull request. ERROR_NOT_FOUND when it has not merged. */
Change *change_ref_resolve (Bot *bot, const ChangeRef *ref, GError **error);
