#include "bot/match/bugs/family.h"

#include "bot/ports/store_bugs.h"

#include <string.h>

Family *
family_load (Bot *bot, const Lineage *lineage, guint number, BugLineFilter filter, gpointer data,
             GError **error)
{
  g_autoptr (Family) family = g_new0 (Family, 1);
  family->members = g_array_new (FALSE, FALSE, sizeof (Member));
  family->passages = g_ptr_array_new_with_free_func ((GDestroyNotify)passage_free);
  g_autoptr (GArray) ids = lineage_members (lineage, number);
  for (guint i = 0; i < ids->len; i++)
    {
      g_autoptr (Bug) bug =
          store_bugs_get (bot->store, g_array_index (ids, BugId, i), BUG_WITH_COMMENTS, error);
      if (bug == NULL)
        return NULL;
      const char *release = g_ascii_isalnum (*bug->target_release) ? bug->target_release : bug->version;
      Member member = { bug->id, g_strdup (release), bug->restricted, bug_is_open (bug),
                        i > 0 && bug->state == BUG_DUPLICATE };
      g_array_append_val (family->members, member);
      passages_read (bug, bot->clock_is_fixed ? bot->now : 0, filter, data, family->passages);
    }
  return g_steal_pointer (&family);
}

void
family_free (Family *family)
{
  for (guint i = 0; i < family->members->len; i++)
    g_free (g_array_index (family->members, Member, i).release);
  g_array_unref (family->members);
  g_clear_pointer (&family->profile, profile_free);
  g_ptr_array_unref (family->passages);
  g_free (family);
}

/* 4.6, 4.6.0 and 4.6.z are of release 4.6, and 4.60 is not. */
static gboolean
is_of_release (const Member *member, const char *release)
{
  return release != NULL && g_str_has_prefix (member->release, release)
         && !g_ascii_isalnum (member->release[strlen (release)]);
}

const Member *
family_pick (const Family *family, const char *release)
{
  const Member *best = &g_array_index (family->members, Member, 0);
  for (guint i = 1; i < family->members->len; i++)
    {
      const Member *member = &g_array_index (family->members, Member, i);
      /* Without a clone of its own, a run belongs to the first bug, and a backport's rate stays its own. */
      if (!member->is_duplicate && is_of_release (member, release)
          && (!is_of_release (best, release) || member->is_open > best->is_open))
        best = member;
    }
  return best;
}

gboolean
family_has_clones (const Family *family)
{
  for (guint i = 1; i < family->members->len; i++)
    if (!g_array_index (family->members, Member, i).is_duplicate)
      return TRUE;
  return FALSE;
}

const Member *
family_member (const Family *family, BugId id)
{
  for (guint i = 0; i < family->members->len; i++)
    if (g_array_index (family->members, Member, i).id == id)
      return &g_array_index (family->members, Member, i);
  return NULL;
}
