/* `link` and `unlink`. */
#include "bot/commands/command.h"
#include "bot/match/corrections/apply.h"
#include "bot/match/links_lock.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/util/error.h"
#include "bot/views/links.h"

static gint64
runs_of (GPtrArray *tallies, BugId bug)
{
  for (guint i = 0; i < tallies->len; i++)
    if (((SubjectTally *)tallies->pdata[i])->subject.bug == bug)
      return ((SubjectTally *)tallies->pdata[i])->runs;
  return 0;
}

/* A link reaches every run with the signature, so the person is shown what it did to each bug. */
static gboolean
put_effects (Bot *bot, json_object *result, BugId bug, GPtrArray *before, gint64 revision, GError **error)
{
  g_autoptr (GPtrArray) after = store_subjects_changed (bot->store, revision, error);
  if (after == NULL)
    return FALSE;

  json_put_int (result, "runs_before", runs_of (before, bug));
  json_put_int (result, "runs", runs_of (before, bug));
  json_object *others = json_put_array (result, "other_bugs");
  for (guint i = 0; i < after->len; i++)
    {
      const SubjectTally *tally = after->pdata[i];
      BugId other = tally->subject.bug;
      if (other == bug)
        json_put_int (result, "runs", tally->runs);
      else if (other != 0 && tally->runs != runs_of (before, other))
        {
          json_object *item = json_append_object (others);
          json_put_int (item, "bug", other);
          json_put_int (item, "runs_before", runs_of (before, other));
          json_put_int (item, "runs", tally->runs);
        }
    }
  return TRUE;
}

static json_object *
correct (Bot *bot, json_object *args, gboolean linked, GError **error)
{
  CorrectionRequest request = { 0, linked, json_get_string (args, "target"), json_get_string (args, "test"),
                                json_get_bool (args, "only") };
  g_autoptr (Bug) named = store_bugs_get (bot->store, json_get_int (args, "bug"), BUG_FIELDS_ONLY, error);
  if (named == NULL || !store_bugs_original (bot->store, named->id, &request.bug, error))
    return NULL;
  if (!bot_may_show_bug (bot, request.bug))
    return fail_null_with (error, ERROR_DENIED,
                           "bug %" G_GINT64_FORMAT " is a duplicate of one that cannot be shown here",
                           named->id);

  g_autoptr (LinksLock) lock = links_lock ();
  gint64 revision = 0;
  g_autoptr (GPtrArray) before = store_subjects_changed (bot->store, 0, error);
  if (before == NULL || !store_links_revision (bot->store, &revision, error))
    return NULL;

  g_autoptr (json_object) result = correction_apply (bot, &request, json_get_string (args, "reason"), error);
  if (result == NULL || !put_effects (bot, result, request.bug, before, revision, error))
    return NULL;
  put_bug_heading (bot, result, request.bug);
  return g_steal_pointer (&result);
}

static json_object *
link_run (Bot *bot, json_object *args, GError **error)
{
  return correct (bot, args, TRUE, error);
}

static json_object *
unlink_run (Bot *bot, json_object *args, GError **error)
{
  return correct (bot, args, FALSE, error);
}

static const Param params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "target", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_REST },
  { "test", PARAM_TEXT },
  { "only", PARAM_FLAG },
  { "reason", PARAM_TEXT },
  { 0 },
};
const Command command_link = { "link", link_run, params, COMMAND_WRITES };
const Command command_unlink = { "unlink", unlink_run, params, COMMAND_WRITES };
