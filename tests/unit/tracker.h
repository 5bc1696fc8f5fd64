/* A Bot whose store holds a few bugs, for tests of the matcher. */
#pragma once

#include "bot/match/bugs/index.h"
#include "bot/match/bugs/matcher.h"
#include "bot/ports/store_bugs.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

typedef struct
{
  BugId id;
  const char *summary, *description;
} Report;

typedef struct
{
  char *folder;
  Config *config;
  Bot *bot;
  Matcher *matcher;
} TestTracker;

static inline Bug *
bug_of_report (const Report *report)
{
  g_autoptr (json_object) fields = json_object_new_object ();
  json_put_int (fields, "id", report->id);
  json_put_string (fields, "summary", report->summary);
  json_put_string (fields, "status", "NEW");
  json_put_bool (fields, "is_open", TRUE);
  Bug *bug = bug_from_json (fields);
  bug_add_comment (bug, &(BugComment){ .text = (char *)report->description });
  return bug;
}

/* @bugs is an array of Bug. @filter may be NULL. */
static inline TestTracker *
tracker_of_bugs (GPtrArray *bugs, BugLineFilter filter, gpointer data)
{
  g_autoptr (GError) error = NULL;
  TestTracker *tracker = g_new0 (TestTracker, 1);
  tracker->folder = g_dir_make_tmp ("regbot-XXXXXX", &error);
  g_autofree char *path = g_build_filename (tracker->folder, "regbot.yaml", NULL);
  const char *settings = "state_dir: state\n";
  tracker->config = config_parse (settings, strlen (settings), path, &error);
  g_assert_no_error (error);
  tracker->bot = bot_open (tracker->config, &error);
  g_assert_no_error (error);
  if (store_bugs_put (tracker->bot->store, bugs, 0, NULL, &error) && bug_index_update (tracker->bot, &error))
    tracker->matcher = matcher_open (tracker->bot, filter, data, &error);
  g_assert_no_error (error);
  return tracker;
}

static inline TestTracker *
tracker_new (const Report *reports, gsize count, BugLineFilter filter, gpointer data)
{
  g_autoptr (GPtrArray) bugs = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
  for (gsize i = 0; i < count; i++)
    g_ptr_array_add (bugs, bug_of_report (&reports[i]));
  return tracker_of_bugs (bugs, filter, data);
}

static inline int
remove_entry (const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
              struct FTW *place G_GNUC_UNUSED)
{
  return remove (path);
}

static inline void
tracker_close (TestTracker *tracker)
{
  matcher_free (tracker->matcher);
  bot_close (tracker->bot);
  config_unref (tracker->config);
  nftw (tracker->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  g_free (tracker->folder);
  g_free (tracker);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestTracker, tracker_close)

static inline Match *
tracker_match (TestTracker *tracker, const MatchQuery *query)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Reading) reading = matcher_read (tracker->matcher, query);
  Match *match = matcher_decide (tracker->matcher, query, reading, &error);
  g_assert_no_error (error);
  return match;
}
