#include "bot/match/family.h"

#include <string.h>

static guint
signature_hash (gconstpointer signature)
{
  return g_str_hash (((const Signature *)signature)->text);
}

static gboolean
signature_equal (gconstpointer a, gconstpointer b)
{
  const Signature *first = a, *second = b;
  return first->kind == second->kind && g_str_equal (first->text, second->text)
         && g_strcmp0 (first->jobs, second->jobs) == 0
         && (first->comment == SIGNATURE_IN_SUMMARY) == (second->comment == SIGNATURE_IN_SUMMARY);
}

static void
add_signatures (Family *family, GHashTable *seen, BugId bug, const char *text, int comment)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  signatures_extract (text, comment, found);
  for (guint i = 0; i < found->len; i++)
    {
      Signature *signature = found->pdata[i];
      gboolean is_telling = signature->kind == SIGNATURE_MESSAGE || signature->kind == SIGNATURE_SEARCH;
      signature->bug = bug;
      if (family->signatures->len >= FAMILY_MAX_SIGNATURES / (is_telling ? 1 : 2)
          || g_hash_table_contains (seen, signature))
        {
          signature_free (signature);
          continue;
        }
      g_hash_table_add (seen, signature);
      g_ptr_array_add (family->signatures, signature);
    }
}

static void
add_member (Family *family, GHashTable *seen, const Bug *bug, gboolean is_duplicate, gint64 now)
{
  const char *release = g_ascii_isalnum (*bug->target_release) ? bug->target_release : bug->version;
  Member member = { bug->id, g_strdup (release), bug->restricted, bug_is_open (bug), is_duplicate };
  g_array_append_val (family->members, member);

  add_signatures (family, seen, bug->id, bug->summary, SIGNATURE_IN_SUMMARY);
  for (guint i = 0; i < bug->comments->len; i++)
    {
      const BugComment *comment = bug->comments->pdata[i];
      if (!comment->by_bot && (now == 0 || comment->created <= now))
        add_signatures (family, seen, bug->id, comment->text, comment->number);
    }
}

Family *
family_new (GPtrArray *bugs, gint64 now)
{
  Family *family = g_new0 (Family, 1);
  family->members = g_array_new (FALSE, FALSE, sizeof (Member));
  family->signatures = g_ptr_array_new_with_free_func ((GDestroyNotify)signature_free);
  g_autoptr (GHashTable) seen = g_hash_table_new (signature_hash, signature_equal);
  for (guint i = 0; i < bugs->len; i++)
    {
      const Bug *bug = bugs->pdata[i];
      add_member (family, seen, bug, i > 0 && bug->state == BUG_DUPLICATE, now);
    }
  return family;
}

void
family_free (Family *family)
{
  for (guint i = 0; i < family->members->len; i++)
    g_free (g_array_index (family->members, Member, i).release);
  g_array_unref (family->members);
  g_ptr_array_unref (family->signatures);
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
