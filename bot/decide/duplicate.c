/* Two open bugs on the same runs are one fault. */
#include "bot/decide/policies.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"

#define MIN_SHARED_RUNS 5
#define MIN_SHARED_FRACTION 0.8
/* Two faults that each hit nearly every run share their runs by chance, so other runs must exist too. */
#define MAX_RATE_FOR_AUTO 0.9

typedef struct
{
  const Bug *bug;
  int runs;
  gboolean names_cause; /* it mostly matches through a log of the system, and not a test's complaint */
} Contender;

static gboolean
contender_load (Dossier *dossier, const Bug *bug, Contender *out_contender, GError **error)
{
  g_autoptr (GPtrArray) links = store_subject_links (dossier->bot->store, (Subject){ bug->id },
                                                     &(LinkFilter){ .until = dossier->bot->now }, error);
  if (links == NULL)
    return FALSE;

  guint from_logs = 0;
  for (guint i = 0; i < links->len; i++)
    from_logs += ((const Link *)links->pdata[i])->test == NULL;
  *out_contender = (Contender){ bug, (int)links->len, 2 * from_logs > links->len };
  return TRUE;
}

static gboolean
outranks (const Contender *a, const Contender *b)
{
  if (a->names_cause != b->names_cause)
    return a->names_cause;
  return a->bug->created != b->bug->created ? a->bug->created < b->bug->created : a->bug->id < b->bug->id;
}

static gboolean
was_reopened_by_a_person (const Bug *bug)
{
  for (guint i = 0; i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      if (change->field == BUG_FIELD_RESOLUTION && !change->by_bot && *change->added == '\0')
        return TRUE;
    }
  return FALSE;
}

static gboolean
may_be_original (const Bug *other, const Bug *bug)
{
  gboolean other_release = *bug->target_release != '\0' && *other->target_release != '\0'
                           && !g_str_equal (bug->target_release, other->target_release);
  return bug_is_open (other) && !other->restricted && !other->opted_out && !bug_is_related (bug, other)
         && !other_release;
}

static gboolean
duplicate_plan (Dossier *dossier, const Contender *own, const Contender *original, int shared, GError **error)
{
  g_autoptr (json_object) extra = json_object_new_object ();
  json_put_int (extra, "runs", own->runs);
  json_put_int (extra, "shared", shared);
  json_put_bool (extra, "by_cause", original->names_cause && !own->names_cause);
  json_put_int (extra, "original", original->bug->id);
  json_put_int (extra, "original_runs", original->runs);
  Action *action = dossier_plan (dossier, ACTION_DUPLICATE, "duplicate", NULL, extra, error);
  if (action == NULL)
    return FALSE;

  const char *blocker = dossier->bot->config->tracker.keywords.blocker;
  action->edit.dupe_of = original->bug->id;
  g_array_append_val (action->mentions, original->bug->id);
  action->needs_approval = (bug_has_keyword (own->bug, blocker) && !bug_has_keyword (original->bug, blocker))
                           || count_rate (dossier->assessment->measurements.rate) > MAX_RATE_FOR_AUTO;
  return TRUE;
}

gboolean
policy_duplicate (Dossier *dossier, GError **error)
{
  const Bug *bug = dossier->bug;
  if (bug->state != BUG_OPEN || dossier->assessment->measurements.fix.state != FIX_STATE_NONE
      || was_reopened_by_a_person (bug) || dossier_settled (dossier, "duplicate", NULL))
    return TRUE;

  g_autoptr (GArray) overlaps =
      store_subject_overlaps (dossier->bot->store, dossier->subject, dossier->bot->now, error);
  Contender own;
  if (overlaps == NULL || !contender_load (dossier, bug, &own, error))
    return FALSE;

  g_autoptr (GPtrArray) others = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
  Contender best = own;
  int shared = 0;
  for (guint i = 0; i < overlaps->len; i++)
    {
      BugOverlap overlap = g_array_index (overlaps, BugOverlap, i);
      if (overlap.runs < MAX (MIN_SHARED_RUNS, MIN_SHARED_FRACTION * own.runs))
        break;
      Bug *other = store_bugs_get (dossier->bot->store, overlap.bug, BUG_FIELDS_ONLY, error);
      if (other == NULL)
        return FALSE;
      g_ptr_array_add (others, other);

      Contender rival;
      if (!contender_load (dossier, other, &rival, error))
        return FALSE;
      if (may_be_original (other, bug) && overlap.runs >= MIN_SHARED_FRACTION * rival.runs
          && outranks (&rival, &best))
        {
          best = rival;
          shared = overlap.runs;
        }
    }
  return best.bug == bug || duplicate_plan (dossier, &own, &best, shared, error);
}
