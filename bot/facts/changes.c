#include "bot/facts/changes.h"

#include "bot/ports/store_changes.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/error.h"

/* From the store, else from the changelogs. */
static GPtrArray *
range_changes (Bot *bot, ChangeSet *set, const CommitRange *range, GError **error)
{
  g_autoptr (GError) problem = NULL;
  GPtrArray *changes = store_range_get (bot->store, range, &problem);
  if (!error_is (problem, ERROR_NOT_FOUND))
    {
      if (changes == NULL)
        g_propagate_error (error, g_steal_pointer (&problem));
      return changes;
    }

  GitQuery query = { ASK_RANGE, range->repository, range->head, range->base };
  gaps_add (set->gaps, range->repository, git_queries_ask (bot->git_queries, query)->message);
  return store_changelog_changes (bot->store, range->repository, set->from->name, set->to->name, error);
}

/* Images of one repository may be built from different commits, and then their ranges overlap. */
static void
add_changes (ChangeSet *set, GHashTable *by_name, GPtrArray *changes, GStrv images)
{
  for (guint i = 0; i < changes->len; i++)
    {
      Change *change = changes->pdata[i];
      char *name =
          change_ref_format (change->repository, change->commit != NULL ? 0 : change->pr, change->commit);
      Change *kept = g_hash_table_lookup (by_name, name);
      if (kept == NULL)
        {
          kept = g_steal_pointer (&changes->pdata[i]);
          g_ptr_array_add (set->changes, kept);
        }
      g_hash_table_insert (by_name, name, kept);

      g_autoptr (GStrvBuilder) all = g_strv_builder_new ();
      if (kept->images != NULL)
        g_strv_builder_addv (all, (const char **)kept->images);
      g_strv_builder_addv (all, (const char **)images);
      g_strfreev (kept->images);
      kept->images = g_strv_builder_end (all);
    }
}

static gboolean
fill_set (Bot *bot, ChangeSet *set, const GPtrArray *from, const GPtrArray *to, GError **error)
{
  /* Payloads that changelogs connect know the same images, and the rest did not change. */
  if (!(set->from->complete && set->to->complete) && (from->len != to->len || to->len == 0))
    gaps_add (set->gaps, NULL, "not all images of both payloads are known");

  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) ranges = ranges_between (from, to);
  for (guint i = 0; i < ranges->len; i++)
    {
      const CommitRange *range = &g_array_index (ranges, CommitRange, i);
      if (*range->base == '\0')
        {
          if (set->from->complete)
            gaps_add (set->gaps, range->repository, "it is new in the later payload");
          continue;
        }

      g_autoptr (GPtrArray) changes = range_changes (bot, set, range, error);
      if (changes == NULL)
        return FALSE;
      g_auto (GStrv) images = images_of_range (from, to, range);
      add_changes (set, by_name, changes, images);
    }
  return TRUE;
}

ChangeSet *
changes_between (Bot *bot, const char *from, const char *to, GError **error)
{
  g_autoptr (ChangeSet) set = g_new0 (ChangeSet, 1);
  set->changes = g_ptr_array_new_with_free_func ((GDestroyNotify)change_free);
  set->gaps = gaps_new ();
  if ((set->from = store_payload_get (bot->store, from, bot->now, error)) == NULL
      || (set->to = store_payload_get (bot->store, to, bot->now, error)) == NULL)
    return NULL;

  g_autoptr (GPtrArray) older = store_payload_images (bot->store, set->from->name, error);
  g_autoptr (GPtrArray) newer =
      older != NULL ? store_payload_images (bot->store, set->to->name, error) : NULL;
  return newer != NULL && fill_set (bot, set, older, newer, error) ? g_steal_pointer (&set) : NULL;
}

void
change_set_free (ChangeSet *set)
{
  payload_free (set->from);
  payload_free (set->to);
  g_ptr_array_unref (set->changes);
  g_array_unref (set->gaps);
  g_free (set);
}
