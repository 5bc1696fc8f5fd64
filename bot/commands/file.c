#include "bot/collect/bugs.h"
#include "bot/collect/git_facts.h"
#include "bot/commands/command.h"
#include "bot/deliver/outbox.h"
#include "bot/stages/deciding/decide.h"
#include "bot/util/error.h"

static gpointer
filing_decide (Bot *bot, gconstpointer data, GError **error)
{
  json_object *args = (json_object *)data;
  return decide_filing (bot, json_get_string (args, "cluster"), json_get_string (args, "component"), error);
}

static json_object *
file_run (Bot *bot, json_object *args, GError **error)
{
  gboolean fresh = FALSE;
  if (!mirror_is_fresh (bot, &fresh, error))
    return NULL;
  if (!fresh)
    return fail_null (
        error, "the copy of the tracker is stale or incomplete, so this bug may exist already; sync first");

  g_autoptr (Action) action = with_git_facts (bot, filing_decide, args, (GDestroyNotify)action_free, error);
  if (action == NULL)
    return NULL;

  if (json_get_string (args, "summary") != NULL)
    {
      g_free (action->edit.summary);
      action->edit.summary = g_strdup (json_get_string (args, "summary"));
    }
  return outbox_request (bot, action, error);
}

static const Param params[] = {
  { "cluster", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "component", PARAM_TEXT },
  { "summary", PARAM_TEXT },
  { 0 },
};
const Command command_file = { "file", file_run, params, COMMAND_WRITES };
