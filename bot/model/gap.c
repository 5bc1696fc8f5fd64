#include "bot/model/gap.h"

#include "bot/model/payload.h"

static void
gap_clear (gpointer gap)
{
  g_free (((Gap *)gap)->repository);
  g_free (((Gap *)gap)->reason);
}

GArray *
gaps_new (void)
{
  GArray *gaps = g_array_new (FALSE, FALSE, sizeof (Gap));
  g_array_set_clear_func (gaps, gap_clear);
  return gaps;
}

void
gaps_add (GArray *gaps, const char *repository, const char *reason)
{
  const char *name = repository != NULL ? repository_name (repository) : NULL;
  for (guint i = 0; i < gaps->len; i++)
    if (g_strcmp0 (g_array_index (gaps, Gap, i).repository, name) == 0)
      return;
  g_array_append_vals (gaps, &(Gap){ g_strdup (name), g_strdup (reason) }, 1);
}

json_object *
gaps_to_json (const GArray *gaps)
{
  json_object *list = json_object_new_array ();
  for (guint i = 0; i < gaps->len; i++)
    {
      json_object *entry = json_append_object (list);
      json_put_string (entry, "repo", g_array_index (gaps, Gap, i).repository);
      json_put_string (entry, "reason", g_array_index (gaps, Gap, i).reason);
    }
  return list;
}
