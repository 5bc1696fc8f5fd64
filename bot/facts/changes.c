#include "bot/facts/changes.h"

#include "bot/ports/store_payloads.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* How far before a stream's first payload fixes are looked for. */
#define HISTORY_SPAN (120 * DAY)

void
gaps_add (json_object *gaps, const char *repository, const char *reason)
{
  const char *name = repository != NULL ? repository_name (repository) : NULL;
  JSON_FOREACH (gap, gaps)
    if (g_strcmp0 (json_get_string (gap, "repo"), name) == 0)
      return;

  json_object *gap = json_append_object (gaps);
  json_put_string (gap, "repo", name);
  json_put_string (gap, "reason", reason);
}

Repositories *
repositories_for (Bot *bot)
{
  return repositories_open (bot->config, bot_can (bot, CAN_FETCH));
}

/* What @image was built from among @earlier; for an image that is new there, what its repository's others
 * were. */
static const char *
earlier_commit (const GPtrArray *earlier, const Image *image)
{
  const char *commit = "";
  for (guint i = 0; i < earlier->len; i++)
    {
      const Image *other = earlier->pdata[i];
      if (g_str_equal (other->repository, image->repository)
          && (*commit == '\0' || g_str_equal (other->name, image->name)))
        commit = other->commit;
    }
  return commit;
}

static gboolean
range_equal (const CommitRange *a, const CommitRange *b)
{
  return g_str_equal (a->repository, b->repository) && g_str_equal (a->base, b->base)
         && g_str_equal (a->head, b->head);
}

static CommitRange
range_of_image (const GPtrArray *from, const Image *image)
{
  return (CommitRange){ image->repository, earlier_commit (from, image), image->commit };
}

GArray *
ranges_between (const GPtrArray *from, const GPtrArray *to)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (CommitRange));
  for (guint i = 0; i < to->len; i++)
    {
      CommitRange range = range_of_image (from, to->pdata[i]);
      gboolean wanted = !g_str_equal (range.base, range.head);
      for (guint j = 0; wanted && j < ranges->len; j++)
        wanted = !range_equal (&range, &g_array_index (ranges, CommitRange, j));
      if (wanted)
        g_array_append_val (ranges, range);
    }
  return ranges;
}

static GPtrArray *
range_from_git (Repositories *repositories, const CommitRange *range, GError **error)
{
  if (*range->base == '\0')
    return repository_history (repositories, range->repository, range->head, HISTORY_SPAN, error);

  g_autoptr (GPtrArray) changes =
      repository_log (repositories, range->repository, range->base, range->head, error);
  GPtrArray *dropped = changes != NULL
                           ? repository_log (repositories, range->repository, range->head, range->base, error)
                           : NULL;
  if (dropped == NULL)
    return NULL;

  for (guint i = 0; i < dropped->len; i++)
    ((Change *)dropped->pdata[i])->dropped = TRUE;
  g_ptr_array_extend_and_steal (changes, dropped);
  return g_steal_pointer (&changes);
}

gboolean
range_read (Bot *bot, Repositories *repositories, const CommitRange *range, GError **out_problem,
            GError **error)
{
  g_autoptr (GPtrArray) changes = range_from_git (repositories, range, out_problem);
  return changes == NULL || store_range_put (bot->store, range, changes, error);
}

/* From the store, else from git, else from the changelogs. */
static GPtrArray *
range_changes (Bot *bot, Repositories *repositories, ChangeSet *set, const CommitRange *range, GError **error)
{
  g_autoptr (GError) problem = NULL;
  GPtrArray *changes = store_range_get (bot->store, range, &problem);
  if (!error_is (problem, ERROR_NOT_FOUND))
    {
      if (changes == NULL)
        g_propagate_error (error, g_steal_pointer (&problem));
      return changes;
    }

  g_clear_error (&problem);
  if (!range_read (bot, repositories, range, &problem, error))
    return NULL;
  if (problem == NULL)
    return store_range_get (bot->store, range, error);

  gaps_add (set->gaps, range->repository, problem->message);
  return store_changelog_changes (bot->store, range->repository, set->from->name, set->to->name, error);
}

static GStrv
images_of_range (const GPtrArray *from, const GPtrArray *to, const CommitRange *range)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  for (guint i = 0; i < to->len; i++)
    {
      const Image *image = to->pdata[i];
      if (g_str_equal (image->commit, range->head) && g_str_equal (image->repository, range->repository)
          && g_str_equal (earlier_commit (from, image), range->base))
        g_strv_builder_add (names, image->name);
    }
  return g_strv_builder_end (names);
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
        g_ptr_array_add (set->changes, kept = g_steal_pointer (&changes->pdata[i]));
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

  g_autoptr (Repositories) repositories = repositories_for (bot);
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

      g_autoptr (GPtrArray) changes = range_changes (bot, repositories, set, range, error);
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
  set->gaps = json_object_new_array ();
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
  json_object_put (set->gaps);
  g_free (set);
}
