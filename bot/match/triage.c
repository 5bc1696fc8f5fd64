#include "bot/match/bugs/index.h"
#include "bot/match/corrections/corrections.h"
#include "bot/match/state.h"
#include "bot/match/symptom.h"
#include "bot/ports/store_baselines.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/digest.h"
#include "bot/text/normalise.h"

Triage *
triage_open (Bot *bot, GError **error)
{
  g_autoptr (Triage) triage = g_new0 (Triage, 1);
  triage->bot = bot;
  triage->baselines = baselines_new (bot->store);
  triage->site_baselines = baselines_new (bot->store);
  triage->scaffolding = hash_set_new ();
  triage->job_links =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  triage->revisited = hash_set_new ();
  triage->bug_revision = triage->last_correction = -1;
  gboolean was_stale = FALSE;
  if (!bug_index_update (bot, error) || !triage_relearn (triage, error)
      || !triage_refresh (triage, &was_stale, error))
    return NULL;
  return g_steal_pointer (&triage);
}

void
triage_free (Triage *triage)
{
  g_clear_pointer (&triage->matcher, matcher_free);
  g_clear_pointer (&triage->corrections, g_ptr_array_unref);
  g_hash_table_unref (triage->job_links);
  g_hash_table_unref (triage->revisited);
  g_hash_table_unref (triage->scaffolding);
  baselines_free (triage->baselines);
  baselines_free (triage->site_baselines);
  g_free (triage);
}

/* It remembers which of the bugs' lines are discounted. */
static void
triage_drop_matcher (Triage *triage)
{
  g_clear_pointer (&triage->matcher, matcher_free);
  g_hash_table_remove_all (triage->job_links);
}

gboolean
triage_relearn (Triage *triage, GError **error)
{
  triage_drop_matcher (triage);
  g_autoptr (GArray) lines = store_scaffolding_list (triage->bot->store, error);
  if (lines == NULL)
    return FALSE;
  for (guint i = 0; i < lines->len; i++)
    hash_set_add (triage->scaffolding, g_array_index (lines, LineHash, i));
  triage->site = baselines_get (triage->site_baselines, "", error);
  return triage->site != NULL;
}

gboolean
triage_refresh (Triage *triage, gboolean *out_was_stale, GError **error)
{
  Store *store = triage->bot->store;
  gint64 bug_revision = 0, last_correction = 0;
  if (!store_number_get (store, KEY_BUG_REVISION, &bug_revision, error)
      || !store_corrections_last_id (store, &last_correction, error))
    return FALSE;

  gboolean bugs_changed = bug_revision > triage->bug_revision;
  *out_was_stale = bugs_changed || last_correction != triage->last_correction;
  if (!*out_was_stale)
    return TRUE;

  triage_drop_matcher (triage);
  triage->bug_revision = bug_revision;
  triage->last_correction = last_correction;
  g_clear_pointer (&triage->corrections, g_ptr_array_unref);
  triage->corrections = corrections_load (store, error);
  return triage->corrections != NULL;
}

gboolean
run_is_matched (const Run *run)
{
  return run->result == RUN_FAILURE || run->result == RUN_ERROR;
}

static gboolean
is_scaffolding (Triage *triage, const Line *line)
{
  return g_hash_table_contains (triage->scaffolding, &(LineHash){ digest_line (line->text) });
}

gboolean
triage_discounts (Triage *triage, BugId bug, const Line *line)
{
  if (is_scaffolding (triage, line) || corrections_rule_out (triage->corrections, bug, line))
    return TRUE;
  if (baseline_runs (triage->site->lines) < 2 || line->kind == LINE_DETAIL)
    return FALSE;
  g_autofree char *normalised = normalise_line_dup (line->printed, -1);
  return baseline_discounts (triage->site, normalised);
}

/* A run's text has lost what is usual in its own job already. */
static gboolean
filter_line (BugId bug, const Line *line, gpointer triage)
{
  return bug != 0 ? triage_discounts (triage, bug, line) : is_scaffolding (triage, line);
}

Fault *
triage_read_fault (Triage *triage, const char *test, const char *text)
{
  g_autoptr (GPtrArray) lines = lines_of_output (text);
  for (guint i = 0; i < lines->len; i++)
    if (line_can_be_evidence (line_at (lines, i)) && is_scaffolding (triage, line_at (lines, i)))
      line_discount (line_at (lines, i));
  return fault_new (test, lines);
}

Matcher *
triage_matcher (Triage *triage, GError **error)
{
  if (triage->matcher == NULL)
    triage->matcher = matcher_open (triage->bot, filter_line, triage, error);
  return triage->matcher;
}

/* @symptom may be NULL. */
static Match *
decide (Triage *triage, const MatchQuery *query, Symptom *symptom, const char **out_linked_by, GError **error)
{
  Matcher *matcher = triage_matcher (triage, error);
  if (matcher == NULL)
    return NULL;
  g_autoptr (Reading) reading = matcher_read (matcher, query);
  Match *match = matcher_decide (matcher, query, reading, error);
  if (match == NULL)
    return NULL;

  const Correction *correction = corrections_apply (triage->corrections, query->test, reading->lines, match);
  if (out_linked_by != NULL)
    *out_linked_by = correction != NULL ? correction->actor : NULL;
  if (symptom != NULL)
    {
      symptom_describe (symptom, reading->faults->pdata[0]);
      symptom->per_job = match->depends_on_run;
    }
  return match;
}

Match *
triage_decide (Triage *triage, const MatchQuery *query, const char **out_linked_by, GError **error)
{
  const JobBaseline *baseline =
      baselines_get (triage->baselines, query->job != NULL ? query->job : "", error);
  if (baseline == NULL)
    return NULL;
  g_autofree char *text = baseline_blank_usual (baseline, query->text);
  MatchQuery unusual = *query;
  unusual.text = text;
  return decide (triage, &unusual, NULL, out_linked_by, error);
}

Match *
triage_decide_symptom (Triage *triage, Symptom *symptom, const char **out_linked_by, GError **error)
{
  MatchQuery query = { symptom->test, symptom->sample, .is_one_fault = TRUE,
                       .is_side_line = !symptom->is_failure };
  return decide (triage, &query, symptom, out_linked_by, error);
}
