#include "bot/deliver/eligibility.h"

#include "bot/deliver/edit.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_control.h"
#include "bot/ports/store_links.h"
#include "bot/util/error.h"

#define deny_bug(error, id, why) fail_with (error, ERROR_DENIED, "bug %" G_GINT64_FORMAT " %s", id, why)

gboolean
eligibility_is_live (const Bot *bot)
{
  return bot_is_live (bot) && bot->config->tracker.url != NULL;
}

gboolean
eligibility_find_bug (Bot *bot, BugId id, Bug **out_bug, GError **error)
{
  g_autoptr (GError) failure = NULL;
  *out_bug = id != 0 ? store_bugs_get (bot->store, id, BUG_WITH_HISTORY, &failure) : NULL;
  if (failure == NULL || error_is (failure, ERROR_NOT_FOUND))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/* For the bug itself, and for the original of a duplicate, which gets a comment too. */
static gboolean
admit_write_to (Bot *bot, const Action *action, const Bug *bug, GError **error)
{
  const TrackerConfig *tracker = &bot->config->tracker;
  gboolean muted = FALSE;
  if (!bug->accessible)
    return deny_bug (error, bug->id, "is not accessible");
  if (bug->opted_out)
    return deny_bug (error, bug->id, "has [no-regbot] in its whiteboard");
  if (action->requested_by != NULL)
    return TRUE;

  if (!store_mute_holds (bot->store, bug->id, bot->now, &muted, error))
    return FALSE;
  if (muted)
    return deny_bug (error, bug->id, "is muted");
  if (action->kind == ACTION_REPORT) /* a person chose its bug */
    return TRUE;
  if (bug->restricted)
    return deny_bug (error, bug->id, "is restricted");
  if (tracker->url != NULL && names_find (tracker->products, bug->product) == NULL)
    return deny_bug (error, bug->id, "is in none of bugzilla.products");
  return bug->state != BUG_DUPLICATE || action->kind == ACTION_KEYWORD_REMOVAL
         || deny_bug (error, bug->id, "is a duplicate");
}

static gboolean
admit_original (Bot *bot, const Action *action, const Bug *bug, GError **error)
{
  g_autoptr (Bug) original = NULL;
  if (!eligibility_find_bug (bot, action->edit.dupe_of, &original, error))
    return FALSE;
  if (original == NULL)
    return TRUE;

  if (original->id == bug->id)
    return deny_bug (error, bug->id, "cannot be a duplicate of itself");
  if (!admit_write_to (bot, action, original, error))
    return FALSE;
  if (bug->restricted || original->restricted)
    return deny_bug (error, bug->restricted ? bug->id : original->id,
                     "is restricted, and marking a duplicate would name it in the other bug");
  if (original->state == BUG_DUPLICATE)
    return deny_bug (error, original->id, "is itself a duplicate");
  return action->requested_by != NULL || bug_is_open (original)
         || deny_bug (error, original->id, "is closed");
}

static gboolean
admit_mentions (Bot *bot, const Action *action, GError **error)
{
  for (guint i = 0; i < action->mentions->len; i++)
    {
      g_autoptr (Bug) other = NULL;
      if (!eligibility_find_bug (bot, g_array_index (action->mentions, BugId, i), &other, error))
        return FALSE;
      if (other != NULL && other->restricted && other->id != action->bug)
        return deny_bug (error, other->id, "is restricted, and the text names it");
    }
  return TRUE;
}

static gboolean
is_about_its_edit (ActionKind kind)
{
  return kind == ACTION_REASSIGN || kind == ACTION_DUPLICATE || kind == ACTION_REOPEN
         || kind == ACTION_KEYWORDS || kind == ACTION_KEYWORD_REMOVAL || kind == ACTION_NEEDINFO;
}

static gboolean
admit_cluster (Bot *bot, const char *id, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, id, bot->now, &failure);
  if (cluster == NULL && !error_is (failure, ERROR_NOT_FOUND))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (cluster == NULL || cluster->runs == 0)
    return fail_with (error, ERROR_DENIED,
                      "cluster %s has no runs left: a bug has them, or they have expired", id);
  return cluster->mark == NULL
         || fail_with (error, ERROR_DENIED, "cluster %s is marked as %s", id, cluster->mark);
}

gboolean
eligibility_admit (Bot *bot, Action *action, const Bug *bug, Site *site, GError **error)
{
  if (!admit_mentions (bot, action, error))
    return FALSE;
  if (action->kind == ACTION_FILE)
    return (action->cluster == NULL || admit_cluster (bot, action->cluster, error))
           && edit_fit (&action->edit, NULL, site, error);
  if (bug == NULL)
    return TRUE;

  gboolean had_edit = !bug_edit_is_empty (&action->edit);
  if (!admit_write_to (bot, action, bug, error) || !edit_fit (&action->edit, bug, site, error))
    return FALSE;
  if (had_edit && is_about_its_edit (action->kind) && bug_edit_is_empty (&action->edit))
    return deny_bug (error, bug->id, "is already as asked, or the site lacks the keyword or flag");
  return admit_original (bot, action, bug, error);
}

static Autonomy
autonomy_of (const Bot *bot, const Action *action)
{
  if (action->requested_by != NULL)
    return AUTONOMY_AUTO;
  return MIN (bot->config->actions.autonomy[action->kind],
              action->needs_approval ? AUTONOMY_PROPOSE : AUTONOMY_AUTO);
}

gboolean
eligibility_is_backlog (const Bot *bot, const Action *action)
{
  return eligibility_is_live (bot) && action->from_dry_run && !action->from_replay
         && action->approved_by == NULL && autonomy_of (bot, action) == AUTONOMY_AUTO;
}

void
eligibility_assign_state (const Bot *bot, Action *action)
{
  Autonomy autonomy = autonomy_of (bot, action);
  action->from_dry_run |= !eligibility_is_live (bot);
  if (action->from_replay && !bot->is_replay)
    action_set_state (action, ACTION_WITHDRAWN, "only a replay called for it");
  else if (autonomy == AUTONOMY_OFF)
    action_set_state (action, ACTION_WITHDRAWN, "its kind is off");
  else if (action->approved_by != NULL || (action->requested_by != NULL && !action->from_dry_run))
    action->state = ACTION_APPROVED;
  else if (autonomy == AUTONOMY_PROPOSE)
    action_set_state (action, ACTION_PROPOSED, NULL);
  else if (eligibility_is_backlog (bot, action))
    action_set_state (action, ACTION_PROPOSED, "planned in a dry run");
  else if (action->state != ACTION_HELD && action->state != ACTION_PLANNED)
    action_set_state (action, ACTION_PLANNED, NULL);
}

gboolean
eligibility_may_show (Bot *bot, const Action *action)
{
  const BugId named[] = { action->bug, action->filed, action->edit.dupe_of };
  for (gsize i = 0; i < G_N_ELEMENTS (named); i++)
    if (named[i] != 0 && !bot_may_show_bug (bot, named[i]))
      return FALSE;
  for (guint i = 0; i < action->mentions->len; i++)
    if (!bot_may_show_bug (bot, g_array_index (action->mentions, BugId, i)))
      return FALSE;
  return TRUE;
}

Action *
eligibility_get_action (Bot *bot, gint64 id, GError **error)
{
  g_autoptr (Action) action = store_actions_get (bot->store, id, error);
  if (action != NULL && !eligibility_may_show (bot, action))
    return fail_null_with (error, ERROR_NOT_FOUND, "action %" G_GINT64_FORMAT " is not accessible", id);
  return g_steal_pointer (&action);
}
