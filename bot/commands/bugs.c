/* `bugs` lists the mirror, and `bugs import` fills it from a file. */
#include "bot/collect/bugs.h"
#include "bot/commands/command.h"
#include "bot/match/bugs/index.h"
#include "bot/ports/store_sources.h"
#include "bot/views/bugs.h"

static gboolean
store_import (Bot *bot, GPtrArray *bugs, gint64 *changed, GError **error)
{
  g_auto (MirrorState) state = { 0 };
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL || !store_mirror_get (bot->store, &state, error))
    return FALSE;

  /* The file may be older than what it overwrites, so the next sync starts from the beginning. */
  state.started = 0;
  state.completed = bot->now;
  state.interrupted = FALSE;
  return store_bugs_put (bot->store, bugs, 0, changed, error) && store_mirror_put (bot->store, &state, error)
         && store_source_report (bot->store, SOURCE_TRACKER, TRACKER_SOURCE_NAME, bot->now, NULL, error)
         && store_commit (transaction, error);
}

static json_object *
import_run (Bot *bot, json_object *args, GError **error)
{
  gint64 changed = 0;
  g_autoptr (GPtrArray) bugs = tracker_read_export (bot->config, json_get_string (args, "file"), error);
  if (bugs == NULL || !store_import (bot, bugs, &changed, error) || !bug_index_update (bot, error))
    return NULL;

  json_object *result = json_object_new_object ();
  json_put_int (result, "bugs", bugs->len);
  json_put_int (result, "changed", changed);
  return result;
}

static const Param import_params[] = {
  { "file", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_LOCAL },
  { 0 },
};
const Command command_bugs_import = { "bugs import", import_run, import_params,
                                      COMMAND_WRITES | COMMAND_LOCAL };

static json_object *
list_run (Bot *bot, json_object *args, GError **error)
{
  BugFilter filter = { .only_open = !json_get_bool (args, "all"),
                       .with_inaccessible = json_get_bool (args, "all"),
                       .keyword = json_get_string (args, "keyword") };
  return mirror_view (bot, &filter, error);
}

static const Param list_params[] = { { "all", PARAM_FLAG }, { "keyword", PARAM_TEXT }, { 0 } };
const Command command_bugs_list = { "bugs list", list_run, list_params };
