/* Moves a bug to the component that owns its cause, unless people have had their say. */
#include "bot/decide/ownership.h"
#include "bot/decide/policies.h"

#define MIN_RUNS 3
#define MIN_CLUES 2
#define PASSED_AROUND 2

typedef struct
{
  int by_people;
  gboolean by_bot;
  gboolean has_been_there;
} Moves;

static Moves
moves_count (const Bug *bug, const char *target)
{
  Moves moves = { 0 };
  for (guint i = 0; i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      if (change->field != BUG_FIELD_COMPONENT)
        continue;
      moves.by_people += !change->by_bot;
      moves.by_bot |= change->by_bot;
      moves.has_been_there |= g_ascii_strcasecmp (change->removed, target) == 0;
    }
  return moves;
}

gboolean
policy_reassign (Dossier *dossier, GError **error)
{
  const Bug *bug = dossier->bug;
  FixState verdict = dossier->assessment->measurements.fix.state;
  gboolean needs_work =
      bug->state == BUG_OPEN || (bug->state == BUG_FIX_MERGED && verdict == FIX_STATE_NOT_FIXED);
  if (!needs_work || dossier->links->len < MIN_RUNS || !dossier_is_current (dossier)
      || verdict == FIX_STATE_FIXED || dossier_plans (dossier, ACTION_DUPLICATE)
      || dossier_settled (dossier, "reassign", NULL) || dossier_settled (dossier, "owner", NULL))
    return TRUE;

  g_autoptr (json_object) ownership = ownership_weigh (dossier, error);
  if (ownership == NULL)
    return FALSE;
  const char *owner = json_get_string (ownership, "owner");
  if (json_length (json_get (ownership, "clues")) < MIN_CLUES
      || g_ascii_strcasecmp (owner, bug->component) == 0)
    return TRUE;

  Moves moves = moves_count (bug, owner);
  if (moves.by_bot)
    return TRUE;
  if (moves.has_been_there || moves.by_people >= PASSED_AROUND)
    return dossier_plan (dossier, ACTION_COMMENT, "owner", NULL, ownership, error) != NULL;

  Action *action = dossier_plan (dossier, ACTION_REASSIGN, "reassign", NULL, ownership, error);
  if (action == NULL)
    return FALSE;
  action->edit.component = g_strdup (owner);
  action->watched = WATCH (BUG_FIELD_ASSIGNEE);
  /* A person decides when one chose the present component or tried a fix there, or when it takes a lead. */
  action->needs_approval =
      moves.by_people > 0 || bug->state != BUG_OPEN || ownership_firm_clues (ownership) < MIN_CLUES;
  return TRUE;
}
