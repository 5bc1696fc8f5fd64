#include "bot/stages/deciding/filed.h"

#include "bot/deliver/eligibility.h"
#include "bot/match/corrections/apply.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_bugs.h"
#include "bot/util/error.h"

static gboolean
correct_once (Bot *bot, gboolean linked, const Action *filing, const char *cluster, GError **error)
{
  g_autofree char *key =
      g_strdup_printf ("decide.%s.%" G_GINT64_FORMAT, linked ? "linked" : "unlinked", filing->id);
  gint64 done = 0;
  if (!store_number_get (bot->store, key, &done, error))
    return FALSE;
  if (done != 0 || filing->filed == 0 || bot->is_replay)
    return TRUE;

  CorrectionRequest request = { .linked = linked, .target = cluster };
  g_autoptr (Bug) filed = store_bugs_get (bot->store, filing->filed, BUG_FIELDS_ONLY, error);
  if (filed == NULL || !store_bugs_original (bot->store, filed->id, &request.bug, error))
    return FALSE;

  Bot itself = *bot;
  itself.actor = BOT_ACTOR;
  itself.capabilities |= CAN_SEE_RESTRICTED;
  g_autoptr (json_object) result = correction_apply (&itself, &request, NULL, error);
  return result != NULL && store_number_set (bot->store, key, filing->filed, error);
}

gboolean
filed_bug_link (Bot *bot, const Action *filing, const char *cluster, GError **error)
{
  return correct_once (bot, TRUE, filing, cluster, error);
}

gboolean
filed_bugs_release (Bot *bot, GError **error)
{
  ActionFilter filter = { .states = ACTION_STATE_BIT (ACTION_UNDONE) };
  g_autoptr (GPtrArray) undone = store_actions_list (bot->store, &filter, error);
  for (guint i = 0; undone != NULL && i < undone->len; i++)
    {
      const Action *action = undone->pdata[i];
      g_autoptr (GError) failure = NULL;
      /* A cluster that has expired has no runs to take back. */
      if (action->kind == ACTION_FILE && action->cluster != NULL
          && !correct_once (bot, FALSE, action, action->cluster, &failure)
          && !error_is (failure, ERROR_NOT_FOUND))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
    }
  return undone != NULL;
}
