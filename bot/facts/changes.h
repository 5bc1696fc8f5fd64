/* What changed between two payloads.  */
#pragma once

#include "bot/bot.h"
#include "bot/model/change.h"
#include "bot/model/gap.h"
#include "bot/model/payload.h"

typedef struct
{
  Payload *from;
  Payload *to;
  GPtrArray *changes; /* Change, by repository, oldest first */
  GArray *gaps;       /* Gap */
} ChangeSet;

/* The changes that @to has and @from lacks, and those it dropped. A range that is not stored is asked of git
 * and becomes a gap, with its changes taken from the changelogs where there are any. An unknown payload is
 * ERROR_NOT_FOUND.
 */
ChangeSet *changes_between (Bot *bot, const char *from, const char *to, GError **error);

void change_set_free (ChangeSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ChangeSet, change_set_free)
