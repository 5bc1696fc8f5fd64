/* What changed between two payloads. Each range of a repository is read from git once and then kept. */
#pragma once

#include "bot/bot.h"
#include "bot/model/change.h"
#include "bot/model/payload.h"
#include "bot/ports/repositories.h"
#include "bot/ports/store_changes.h"

typedef struct
{
  Payload *from;
  Payload *to;
  GPtrArray *changes; /* Change, by repository, oldest first */
  /* [{repo, reason}]: what could not be read from git. repo is null for a whole payload. */
  json_object *gaps;
} ChangeSet;

/* The changes that @to has and @from lacks, and those it dropped. A repository that cannot be read becomes a
 * gap, with its changes taken from the changelogs where there are any. An unknown payload is ERROR_NOT_FOUND.
 */
ChangeSet *changes_between (Bot *bot, const char *from, const char *to, GError **error);

void change_set_free (ChangeSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ChangeSet, change_set_free)

/* Adds {repo, reason} to @gaps, unless @repository, a URL or NULL, is in it. */
void gaps_add (json_object *gaps, const char *repository, const char *reason);

/* Repositories that fetch for the terminal and the service's own work, and never while chat or a page waits.
 */
Repositories *repositories_for (Bot *bot);

/* An array of CommitRange for the repositories whose commits differ, borrowing from the two arrays of Image.
 * A repository that @from lacks has an empty base. */
GArray *ranges_between (const GPtrArray *from, const GPtrArray *to);

/* Reads @range from git and stores it. When git cannot give it, that is no @error but an @out_problem. */
gboolean range_read (Bot *bot, Repositories *repositories, const CommitRange *range, GError **out_problem,
                     GError **error);
