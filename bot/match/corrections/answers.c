#include "bot/match/corrections/answers.h"

#include "bot/ports/store_links.h"
#include "bot/ports/store_review.h"
#include "bot/ports/store_runs.h"

struct JudgedRun
{
  BugId bug;
  gboolean linked;
  Run *run; /* or NULL */
  GPtrArray *links;
};

JudgedRun *
judged_run_open (Bot *bot, const Correction *correction, GError **error)
{
  g_autoptr (JudgedRun) judged = g_new (JudgedRun, 1);
  *judged = (JudgedRun){ correction->bug, correction->linked };
  if (correction->job == NULL)
    return g_steal_pointer (&judged);

  g_autofree char *name = g_strconcat (correction->job, "/", correction->build, NULL);
  judged->run = store_run_find (bot->store, name, error);
  if (judged->run == NULL)
    return NULL;
  judged->links = store_run_links (bot->store, judged->run->id, error);
  return judged->links != NULL ? g_steal_pointer (&judged) : NULL;
}

void
judged_run_free (JudgedRun *judged)
{
  g_clear_pointer (&judged->run, run_free);
  g_clear_pointer (&judged->links, g_ptr_array_unref);
  g_free (judged);
}

static gboolean
has_same_bug (gconstpointer a, gconstpointer b)
{
  return ((const Link *)a)->bug == ((const Link *)b)->bug;
}

gboolean
judged_run_record (Bot *bot, const JudgedRun *judged, GError **error)
{
  if (judged->run == NULL)
    return TRUE;
  g_autoptr (GPtrArray) left = store_run_links (bot->store, judged->run->id, error);
  if (left == NULL || !store_link_judged_again (bot->store, judged->run, judged->bug, judged->linked, error))
    return FALSE;

  for (guint i = 0; i < judged->links->len; i++)
    {
      const Link *link = judged->links->pdata[i];
      gboolean is_named = link->bug == judged->bug;
      gboolean is_displaced = !g_ptr_array_find_with_equal_func (left, link, has_same_bug, NULL);
      if (link->bug == 0 || link->origin != LINK_TEXT || !(is_named || is_displaced))
        continue;
      if (!store_link_judged (bot->store, judged->run, link, is_named && judged->linked, error))
        return FALSE;
    }
  return TRUE;
}
