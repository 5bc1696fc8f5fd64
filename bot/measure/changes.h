/* What changed between two payloads. Each range of a repository is read from git once and then kept. */
#pragma once

#include "bot/bot.h"
#include "bot/model/change.h"
#include "bot/model/payload.h"

/* A part of the range that could not be read from git. */
typedef struct
{
  char *repository; /* NULL when a payload's own list of images is incomplete */
  char *reason;
} Gap;

typedef struct
{
  Payload *from;
  Payload *to;
  GPtrArray *changes; /* Change, by repository, oldest first */
  GPtrArray *gaps;    /* Gap */
} ChangeSet;

/* The changes that @to has and @from lacks, and those it dropped. A repository that cannot be read becomes a
 * gap, with its changes taken from the changelogs where there are any. An unknown payload is ERROR_NOT_FOUND.
 */
ChangeSet *changes_between (Bot *bot, const char *from, const char *to, GError **error);

void change_set_free (ChangeSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ChangeSet, change_set_free)

/* [{repo, reason}] */
json_object *change_set_gaps_to_json (const ChangeSet *set);
