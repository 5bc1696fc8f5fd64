/* Which bugs belong together: a duplicate's text counts toward its original, and a bug's clones for other
 * releases are one candidate. Failures are matched against the open bugs and those closed lately. */
#pragma once

#include "bot/bot.h"
#include "bot/model/indexed_bug.h"

typedef struct Lineage Lineage;

/* The indexed bugs as of bot->now, restricted ones included. It reads no text. */
Lineage *lineage_load (Bot *bot, GError **error);
void lineage_free (Lineage *lineage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Lineage, lineage_free)

/* Bugs and families are numbered from 0. A family has the number of one of its bugs. */
#define NO_FAMILY G_MAXUINT

/* How many families are matched. */
guint lineage_count_matched (const Lineage *lineage);

/* The family of @bug, or NO_FAMILY if the bug is unknown. */
guint lineage_family_of (const Lineage *lineage, BugId bug);

gboolean lineage_is_matched (const Lineage *lineage, guint family);

/* Lines of text in all its bugs. */
guint lineage_count_lines (const Lineage *lineage, guint family);

/* The BugIds whose text counts, first the one that runs are linked to. The caller frees the array. */
GArray *lineage_members (const Lineage *lineage, guint family);
