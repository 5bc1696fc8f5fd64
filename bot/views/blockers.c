#include "bot/views/blockers.h"

#include "bot/decide/blocker_stage.h"
#include "bot/facts/impact.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_overview.h"
#include "bot/views/links.h"

/* One that is unknown or hidden may well be open, but is only counted. */
static void
dependencies_put (Bot *bot, const Bug *bug, json_object *row)
{
  json_object *open = json_put_array (row, "open_dependencies");
  guint unknown = 0;
  for (guint i = 0; i < bug->depends_on->len; i++)
    {
      BugId id = g_array_index (bug->depends_on, BugId, i);
      g_autoptr (Bug) dependency =
          bot_may_show_bug (bot, id) ? store_bugs_get (bot->store, id, BUG_FIELDS_ONLY, NULL) : NULL;
      if (dependency == NULL || !dependency->accessible)
        unknown++;
      else if (bug_is_open (dependency))
        json_append_int (open, id);
    }
  json_put_int (row, "unknown_dependencies", unknown);
}

static json_object *
row_new (Bot *bot, const Bug *bug, BlockerStage stage)
{
  gint64 since = keyword_since (bug, blocker_stage_keyword (stage, &bot->config->tracker.keywords));
  json_object *row = json_object_new_object ();
  put_bug_heading (bot, row, bug->id);
  json_put_string (row, "stage", blocker_stage_name (stage));
  json_put_time (row, "since", since);
  json_put_int (row, "age", MAX (bot->now - since, 0));
  json_put_string (row, "assignee", bug->assignee);
  dependencies_put (bot, bug, row);
  return row;
}

static int
oldest_first (const void *a, const void *b)
{
  gint64 first = json_get_int (*(json_object *const *)a, "age"),
         second = json_get_int (*(json_object *const *)b, "age");
  return (first < second) - (first > second);
}

json_object *
blockers_view (Bot *bot, gboolean with_closed, GError **error)
{
  const KeywordsConfig *keywords = &bot->config->tracker.keywords;
  g_autoptr (json_object) queue = json_object_new_array ();
  for (BlockerStage stage = STAGE_SUSPECTED; stage <= STAGE_BLOCKED; stage++)
    {
      BugFilter filter = { .only_open = !with_closed, .keyword = blocker_stage_keyword (stage, keywords) };
      g_autoptr (GPtrArray) bugs = store_bugs_list (bot->store, &filter, BUG_WITH_HISTORY, error);
      if (bugs == NULL)
        return NULL;

      g_autoptr (json_object) rows = json_object_new_array ();
      for (guint i = 0; i < bugs->len; i++)
        {
          const Bug *bug = bugs->pdata[i];
          if (blocker_stage (bug, keywords) == stage)
            json_append (rows, row_new (bot, bug, stage));
        }
      json_object_array_sort (rows, oldest_first);
      JSON_FOREACH (row, rows)
        json_append (queue, json_object_get (row));
    }
  return g_steal_pointer (&queue);
}

json_object *
newest_blockers_view (Bot *bot, gsize limit, GError **error)
{
  const KeywordsConfig *keywords = &bot->config->tracker.keywords;
  g_autoptr (json_object) names = json_object_new_array ();
  for (BlockerStage stage = STAGE_SUSPECTED; stage <= STAGE_BLOCKED; stage++)
    json_append_string (names, blocker_stage_keyword (stage, keywords));
  g_autoptr (GArray) ids = store_open_bugs_with (bot->store, names, error);
  if (ids == NULL)
    return NULL;

  g_autoptr (json_object) rows = json_object_new_array ();
  for (guint i = 0; i < ids->len && json_length (rows) < limit; i++)
    {
      g_autoptr (Bug) bug =
          store_bugs_get (bot->store, g_array_index (ids, BugId, i), BUG_WITH_HISTORY, error);
      if (bug == NULL)
        return NULL;
      BlockerStage stage = blocker_stage (bug, keywords);
      if (stage != STAGE_NONE && bot_may_show_bug (bot, bug->id))
        json_append (rows, row_new (bot, bug, stage));
    }
  return g_steal_pointer (&rows);
}

gboolean
blockers_recommend (Bot *bot, json_object *rows, GError **error)
{
  g_autoptr (Assessor) assessor = assessor_new (bot);
  JSON_FOREACH (row, rows)
    {
      g_autoptr (Assessment) assessment =
          assessor_assess (assessor, (Subject){ json_get_int (row, "bug") }, NULL, error);
      if (assessment == NULL)
        return FALSE;
      g_autoptr (json_object) facts = impact_facts (bot, assessment, error);
      if (facts == NULL)
        return FALSE;
      json_put (row, "recommendation", json_object_get (json_get (facts, "recommendation")));
      json_put (row, "rate", json_object_get (json_get (facts, "rate")));
    }
  return TRUE;
}
