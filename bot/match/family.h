/* One candidate: a bug with its clones for other releases and the duplicates of any of them. */
#pragma once

#include "bot/match/signature.h"
#include "bot/model/bug.h"

/* Distinct signatures that are kept of one family. Beyond half of it, only messages and searches are added.
 */
#define FAMILY_MAX_SIGNATURES 1000

typedef struct
{
  BugId id;
  char *release; /* its target, or else the version that it was found in */
  gboolean is_restricted, is_open;
  gboolean is_duplicate; /* it lends its text, and is never the answer */
} Member;

typedef struct
{
  GArray *members;       /* Member */
  GPtrArray *signatures; /* Signature, each once */
} Family;

/* @bugs (Bug, with comments) are the members, the original first. Comments by the bot,
 * and those written after @now unless it is 0, are left out. */
Family *family_new (GPtrArray *bugs, gint64 now);
void family_free (Family *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Family, family_free)

/* The member that a run of @release, which may be NULL, belongs to. */
const Member *family_pick (const Family *family, const char *release);

/* Whether the release can make a difference to family_pick (). */
gboolean family_has_clones (const Family *family);

const Member *family_member (const Family *family, BugId id);
