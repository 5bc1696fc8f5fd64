#include "bot/match/known_bugs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/triage/digest.h"
#include "bot/triage/state.h"
#include "bot/triage/verdicts.h"

Triage *
triage_open (Bot *bot, GError **error)
{
  g_autoptr (Triage) triage = g_new0 (Triage, 1);
  triage->bot = bot;
  triage->routine = routine_new (bot->store);
  triage->job_links =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  triage->revisited = hash_set_new ();
  triage->bug_revision = triage->last_verdict = -1;
  gboolean was_stale = FALSE;
  return triage_refresh (triage, &was_stale, error) ? g_steal_pointer (&triage) : NULL;
}

void
triage_free (Triage *triage)
{
  triage_drop_matcher (triage);
  g_clear_pointer (&triage->verdicts, g_ptr_array_unref);
  g_hash_table_unref (triage->job_links);
  g_hash_table_unref (triage->revisited);
  routine_free (triage->routine);
  g_free (triage);
}

void
triage_drop_matcher (Triage *triage)
{
  g_clear_pointer (&triage->matcher, matcher_free);
  g_hash_table_remove_all (triage->job_links);
}

gboolean
triage_refresh (Triage *triage, gboolean *out_was_stale, GError **error)
{
  Store *store = triage->bot->store;
  gint64 bug_revision = 0, last_verdict = 0;
  if (!store_number_get (store, KEY_BUG_REVISION, &bug_revision, error)
      || !store_verdicts_last_id (store, &last_verdict, error))
    return FALSE;

  gboolean bugs_changed = bug_revision > triage->bug_revision;
  *out_was_stale = bugs_changed || last_verdict != triage->last_verdict;
  if (!*out_was_stale)
    return TRUE;

  if (bugs_changed)
    triage_drop_matcher (triage);
  g_hash_table_remove_all (triage->job_links);
  triage->bug_revision = bug_revision;
  triage->last_verdict = last_verdict;
  g_clear_pointer (&triage->verdicts, g_ptr_array_unref);
  triage->verdicts = verdicts_load (store, error);
  return triage->verdicts != NULL;
}

gboolean
triage_is_routine (Triage *triage, const char *masked)
{
  return routine_has (triage->routine, digest_line (masked));
}

static gboolean
is_routine (const char *masked, gpointer triage)
{
  return triage_is_routine (triage, masked);
}

Matcher *
triage_matcher (Triage *triage, GError **error)
{
  if (triage->matcher == NULL && (triage->matcher = known_bugs_load (triage->bot, error)) != NULL)
    matcher_set_routine_check (triage->matcher, is_routine, triage);
  return triage->matcher;
}

Match *
triage_decide (Triage *triage, const MatchQuery *query, const char **out_linked_by, GError **error)
{
  Matcher *matcher = triage_matcher (triage, error);
  if (matcher == NULL)
    return NULL;

  g_autoptr (Match) match = matcher_decide (matcher, query);
  const Verdict *verdict = verdicts_apply (triage->verdicts, query, match);
  if (out_linked_by != NULL)
    *out_linked_by = verdict != NULL ? verdict->actor : NULL;
  return routine_check (triage->routine, error) ? g_steal_pointer (&match) : NULL;
}
