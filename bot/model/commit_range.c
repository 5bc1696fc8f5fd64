#include "bot/model/commit_range.h"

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

GStrv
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
