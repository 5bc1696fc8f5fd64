/* One candidate: a bug with its clones for other releases and the duplicates of any of them. */
#pragma once

#include "bot/match/bugs/profile.h"

typedef struct
{
  BugId id;
  char *release; /* its target, or else the version that it was found in */
  gboolean is_restricted, is_open;
  gboolean is_duplicate; /* it lends its text, and is never the answer */
} Member;

typedef struct
{
  GArray *members;     /* Member */
  GPtrArray *passages; /* Passage, of all the members */
  Profile *profile;    /* NULL until it is ranked */
} Family;

/* Reads the bugs of the family numbered @number in @lineage. @filter may be NULL. */
Family *family_load (Bot *bot, const Lineage *lineage, guint number, BugLineFilter filter, gpointer data,
                     GError **error);
void family_free (Family *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Family, family_free)

/* The member that a run of @release, which may be NULL, belongs to. */
const Member *family_pick (const Family *family, const char *release);

/* Whether the release can make a difference to family_pick (). */
gboolean family_has_clones (const Family *family);

const Member *family_member (const Family *family, BugId id);
