#include "bot/views/bugs.h"

#include "bot/views/links.h"

json_object *
bugs_view (Bot *bot, const LinkFilter *filter, gsize limit, GError **error)
{
  g_autoptr (GPtrArray) tallies = store_subjects_rank (bot->store, TRUE, filter, error);
  if (tallies == NULL)
    return NULL;

  json_object *list = json_object_new_array ();
  for (guint i = 0; i < tallies->len && (limit == 0 || json_length (list) < limit); i++)
    {
      const SubjectTally *tally = tallies->pdata[i];
      if (!bot_may_show_bug (bot, tally->subject.bug))
        continue;
      json_object *item = json_append_object (list);
      put_bug_heading (bot, item, tally->subject.bug);
      json_put_int (item, "runs", tally->runs);
      json_put_int (item, "jobs", tally->jobs);
      json_put_time (item, "first_seen", tally->first_seen);
      json_put_time (item, "last_seen", tally->last_seen);
    }
  return list;
}

json_object *
mirror_view (Bot *bot, const BugFilter *filter, GError **error)
{
  g_autoptr (GPtrArray) bugs = store_bugs_list (bot->store, filter, BUG_FIELDS_ONLY, error);
  if (bugs == NULL)
    return NULL;

  json_object *result = json_object_new_array ();
  for (guint i = 0; i < bugs->len; i++)
    {
      const Bug *bug = bugs->pdata[i];
      if (bot_may_show_bug (bot, bug->id))
        json_append (result, bug_to_json (bug));
    }
  return result;
}
