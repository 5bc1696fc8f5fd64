#include "bot/match/bugs/lineage.h"

#include "bot/ports/store_bug_index.h"

#define MAX_CHAIN 64 /* of duplicates and clones; a longer one is a cycle */

typedef struct
{
  guint family;
  guint next; /* of the family's bugs, or NO_FAMILY */

  /* Of the family that has this bug's number: */
  guint first;
  guint head; /* the first bug that runs can be linked to, or NO_FAMILY */
  guint lines;
} Kin;

struct Lineage
{
  GArray *bugs; /* IndexedBug, by number */
  Kin *kin;
  gint64 closed_since;
  guint n_matched;
};

#define bug_at(lineage, i) (&g_array_index ((lineage)->bugs, IndexedBug, i))

static int
bug_compare (gconstpointer a, gconstpointer b)
{
  BugId first = ((const IndexedBug *)a)->id, second = ((const IndexedBug *)b)->id;
  return (first > second) - (first < second);
}

static guint
index_of (const Lineage *lineage, BugId id)
{
  guint index = NO_FAMILY;
  if (id != 0)
    g_array_binary_search (lineage->bugs, &(IndexedBug){ id }, bug_compare, &index);
  return index;
}

/* The end of the chain of originals and clones' sources. Of a cycle, its lowest number. */
static guint
root_of (const Lineage *lineage, guint bug)
{
  guint lowest = NO_FAMILY;
  for (guint step = 0; step < 2 * MAX_CHAIN; step++)
    {
      guint parent = index_of (lineage, bug_at (lineage, bug)->original);
      parent = parent != NO_FAMILY ? parent : index_of (lineage, bug_at (lineage, bug)->clone_of);
      if (parent == NO_FAMILY)
        return bug;
      bug = parent;
      lowest = step >= MAX_CHAIN ? MIN (lowest, bug) : lowest;
    }
  return lowest;
}

static gboolean
is_current (const Lineage *lineage, const IndexedBug *bug)
{
  return bug->closed == 0 || bug->closed >= lineage->closed_since;
}

Lineage *
lineage_load (Bot *bot, GError **error)
{
  GArray *bugs = store_bug_index_list (bot->store, error);
  if (bugs == NULL)
    return NULL;
  guint count = 0;
  for (guint i = 0; i < bugs->len; i++)
    if (!bot->clock_is_fixed || g_array_index (bugs, IndexedBug, i).created <= bot->now)
      g_array_index (bugs, IndexedBug, count++) = g_array_index (bugs, IndexedBug, i);

  Lineage *lineage = g_new (Lineage, 1);
  *lineage = (Lineage){ g_array_set_size (bugs, count), g_new (Kin, count),
                        bot->now - bot->config->matching.closed_within };
  for (guint i = 0; i < count; i++)
    lineage->kin[i] = (Kin){ root_of (lineage, i), NO_FAMILY, NO_FAMILY, NO_FAMILY };
  for (guint i = count; i-- > 0;)
    {
      const IndexedBug *bug = bug_at (lineage, i);
      Kin *family = &lineage->kin[lineage->kin[i].family];
      lineage->kin[i].next = family->first;
      family->first = i;
      family->lines += bug->lines;
      if (!is_current (lineage, bug) || index_of (lineage, bug->original) != NO_FAMILY)
        continue;
      lineage->n_matched += family->head == NO_FAMILY;
      family->head = i;
    }
  return lineage;
}

void
lineage_free (Lineage *lineage)
{
  g_array_unref (lineage->bugs);
  g_free (lineage->kin);
  g_free (lineage);
}

guint
lineage_count_matched (const Lineage *lineage)
{
  return lineage->n_matched;
}

guint
lineage_family_of (const Lineage *lineage, BugId bug)
{
  guint index = index_of (lineage, bug);
  return index != NO_FAMILY ? lineage->kin[index].family : NO_FAMILY;
}

gboolean
lineage_is_matched (const Lineage *lineage, guint family)
{
  return family != NO_FAMILY && lineage->kin[family].head != NO_FAMILY;
}

guint
lineage_count_lines (const Lineage *lineage, guint family)
{
  return lineage->kin[family].lines;
}

/* A clone that was closed long ago is left out; a duplicate lends its text for as long as the family lasts.
 */
GArray *
lineage_members (const Lineage *lineage, guint family)
{
  guint head = lineage_is_matched (lineage, family) ? lineage->kin[family].head : family;
  GArray *members = g_array_new (FALSE, FALSE, sizeof (BugId));
  g_array_append_val (members, bug_at (lineage, head)->id);
  for (guint i = lineage->kin[family].first; i != NO_FAMILY; i = lineage->kin[i].next)
    if (i != head && (bug_at (lineage, i)->original != 0 || is_current (lineage, bug_at (lineage, i))))
      g_array_append_val (members, bug_at (lineage, i)->id);
  return members;
}
