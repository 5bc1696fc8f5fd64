#include "bot/collect/bugs.h"
#include "bot/commands/command.h"
#include "bot/decide/policies.h"
#include "bot/deliver/outbox.h"
#include "bot/ports/store_links.h"
#include "bot/util/error.h"

static json_object *
file_run (Bot *bot, json_object *args, GError **error)
{
  gboolean fresh = FALSE;
  if (!mirror_is_fresh (bot, &fresh, error))
    return NULL;
  if (!fresh)
    return fail_null (
        error, "the copy of the tracker is stale or incomplete, so this bug may exist already; sync first");

  /* The id that was typed may be that of a cluster which has been merged since. */
  g_autoptr (Cluster) cluster =
      store_cluster_get (bot->store, json_get_string (args, "cluster"), bot->now, error);
  g_autoptr (Owners) owners = cluster ? owners_load (bot, error) : NULL;
  g_autoptr (Assessor) assessor = assessor_new (bot);
  g_autoptr (Dossier) dossier =
      owners ? dossier_load (bot, assessor, owners, (Subject){ 0, cluster->id }, error) : NULL;
  Action *action = dossier ? filing_plan (dossier, json_get_string (args, "component"), error) : NULL;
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
