#include "bot/match/known_bugs.h"

#include "bot/ports/store_bugs.h"
#include "bot/util/error.h"

#define MAX_CHAIN 64 /* of duplicates and clones; a longer one is a cycle */

/* The stored bugs, without their comments. */
typedef struct
{
  GPtrArray *bugs;
  GHashTable *by_id;
  GHashTable *by_root; /* the bugs that lead to each root, by number */
} Lineage;

static void
lineage_clear (Lineage *lineage)
{
  g_clear_pointer (&lineage->by_root, g_hash_table_unref);
  g_clear_pointer (&lineage->by_id, g_hash_table_unref);
  g_clear_pointer (&lineage->bugs, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lineage, lineage_clear)

static Bug *
original_of (const Lineage *lineage, const Bug *bug)
{
  return bug->state == BUG_DUPLICATE ? g_hash_table_lookup (lineage->by_id, &bug->dupe_of) : NULL;
}

/* The end of the chain of originals and clones' sources. Of a cycle, its lowest number. */
static Bug *
root_of (const Lineage *lineage, Bug *bug)
{
  Bug *lowest = NULL;
  for (guint step = 0; step < 2 * MAX_CHAIN; step++)
    {
      Bug *parent = original_of (lineage, bug);
      parent = parent != NULL ? parent : g_hash_table_lookup (lineage->by_id, &bug->clone_of);
      if (parent == NULL)
        return bug;
      bug = parent;
      if (step >= MAX_CHAIN && (lowest == NULL || bug->id < lowest->id))
        lowest = bug;
    }
  return lowest;
}

static gboolean
lineage_load (Lineage *lineage, Bot *bot, GError **error)
{
  lineage->bugs = store_bugs_list (bot->store, &(BugFilter){ 0 }, BUG_FIELDS_ONLY, error);
  if (lineage->bugs == NULL)
    return FALSE;

  lineage->by_id = g_hash_table_new (g_int64_hash, g_int64_equal);
  lineage->by_root = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < lineage->bugs->len; i++)
    {
      Bug *bug = lineage->bugs->pdata[i];
      if (!bot->clock_is_fixed || bug->created <= bot->now)
        g_hash_table_insert (lineage->by_id, &bug->id, bug);
    }
  for (guint i = 0; i < lineage->bugs->len; i++)
    {
      Bug *bug = lineage->bugs->pdata[i];
      if (!g_hash_table_contains (lineage->by_id, &bug->id))
        continue;
      Bug *root = root_of (lineage, bug);
      if (!g_hash_table_contains (lineage->by_root, root))
        g_hash_table_insert (lineage->by_root, root, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (lineage->by_root, root), bug);
    }
  return TRUE;
}

static gboolean
is_current (const Bot *bot, const Bug *bug)
{
  return bug_is_open (bug) || bug->state_since >= bot->now - bot->config->matching.closed_within;
}

/* The first of @relatives that runs can be linked to, or NULL. */
static const Bug *
head_of (const Bot *bot, const Lineage *lineage, GPtrArray *relatives)
{
  for (guint i = 0; i < relatives->len; i++)
    if (is_current (bot, relatives->pdata[i]) && original_of (lineage, relatives->pdata[i]) == NULL)
      return relatives->pdata[i];
  return NULL;
}

/* A clone that was closed long ago is left out; a duplicate lends its text for as long as the family lasts.
 */
static Family *
family_load (Bot *bot, const Bug *head, GPtrArray *relatives, GError **error)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
  for (guint i = 0; i < relatives->len; i++)
    {
      const Bug *relative = relatives->pdata[i];
      if (relative != head && relative->state != BUG_DUPLICATE && !is_current (bot, relative))
        continue;
      Bug *member = store_bugs_get (bot->store, relative->id, BUG_WITH_COMMENTS, error);
      if (member == NULL)
        return NULL;
      g_ptr_array_insert (members, relative == head ? 0 : -1, member);
    }
  return family_new (members, bot->clock_is_fixed ? bot->now : 0);
}

Matcher *
known_bugs_load (Bot *bot, GError **error)
{
  g_auto (Lineage) lineage = { 0 };
  if (!lineage_load (&lineage, bot, error))
    return NULL;

  g_autoptr (GPtrArray) families = g_ptr_array_new_with_free_func ((GDestroyNotify)family_free);
  for (guint i = 0; i < lineage.bugs->len; i++)
    {
      GPtrArray *relatives = g_hash_table_lookup (lineage.by_root, lineage.bugs->pdata[i]);
      const Bug *head = relatives != NULL ? head_of (bot, &lineage, relatives) : NULL;
      if (head == NULL)
        continue;
      Family *family = family_load (bot, head, relatives, error);
      if (family == NULL)
        return NULL;
      g_ptr_array_add (families, family);
    }
  return matcher_new (g_steal_pointer (&families), bot->config->matching.link_confidence, error);
}

Family *
known_bugs_family (Bot *bot, BugId id, gboolean *out_is_matched, GError **error)
{
  g_auto (Lineage) lineage = { 0 };
  if (!lineage_load (&lineage, bot, error))
    return NULL;
  Bug *bug = g_hash_table_lookup (lineage.by_id, &id);
  if (bug == NULL)
    return fail_null_with (error, ERROR_NOT_FOUND, "bug %" G_GINT64_FORMAT " is not among the stored bugs",
                           id);

  Bug *root = root_of (&lineage, bug);
  GPtrArray *relatives = g_hash_table_lookup (lineage.by_root, root);
  const Bug *head = head_of (bot, &lineage, relatives);
  *out_is_matched = head != NULL;
  return family_load (bot, head != NULL ? head : root, relatives, error);
}
