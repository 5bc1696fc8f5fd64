/* One run's links, from its symptoms' decisions, rules' hits and people's verdicts. */
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/triage/digest.h"
#include "bot/triage/state.h"
#include "bot/triage/verdicts.h"

#define MAX_CACHED_DECISIONS 10000

/* One reason to link a run. Both are borrowed. */
typedef struct
{
  const Link *link;
  const Finding *finding; /* NULL for a rule's hit or a verdict on the run */
} Reason;

gboolean
link_take_evidence (Store *store, Link *link, const Finding *finding, gint64 number, GError **error)
{
  link->symptom = finding->symptom.id;
  link->test = g_strdup (finding->symptom.test);
  link->file = g_strdup (finding->file);
  link->time = finding->time;
  link->line = finding->failure != 0 ? number : finding->line;
  if (finding->failure == 0)
    {
      link->text = g_strdup (finding->text);
      return TRUE;
    }

  g_autoptr (Failure) failure = store_failure_get (store, finding->failure, error);
  if (failure == NULL)
    return FALSE;
  link->text = number > 0 ? text_line_dup (failure->text, number) : g_strdup (failure->test);
  return TRUE;
}

Link *
link_new_by_verdict (const Verdict *verdict, RunId run)
{
  Link link = {
    .run = run,
    .bug = verdict->original,
    .origin = LINK_PERSON,
    .confidence = 1,
    .actor = g_strdup (verdict->actor),
    .signature = g_strdup (verdict->masked),
    .quoted_in = verdict->bug,
  };
  return g_memdup2 (&link, sizeof link);
}

static GPtrArray *
links_of_match (const Match *match, const char *linked_by)
{
  GPtrArray *links = g_ptr_array_new_with_free_func ((GDestroyNotify)link_free);
  const MatchCandidate *runner_up = match_candidate (match, match->n_linked);
  for (guint rank = 0; rank < match->n_linked; rank++)
    {
      const MatchCandidate *candidate = match_candidate (match, rank);
      Link link = {
        .bug = candidate->bug,
        .actor = g_strdup (linked_by),
        .confidence = candidate->confidence,
        .line = candidate->line_number,
        .signature = g_strdup (candidate->signature),
        .quote = g_strdup (candidate->quote),
        .quoted_in = candidate->quoted_in,
        .comment = candidate->comment,
        .runner_up = runner_up != NULL ? runner_up->bug : 0,
        .runner_up_confidence = runner_up != NULL ? runner_up->confidence : 0,
      };
      g_ptr_array_add (links, g_memdup2 (&link, sizeof link));
    }
  return links;
}

static GPtrArray *
decide_for_job (Triage *triage, const Run *run, const Finding *finding, GError **error)
{
  g_autoptr (Failure) failure = NULL;
  if (finding->failure != 0
      && (failure = store_failure_get (triage->bot->store, finding->failure, error)) == NULL)
    return NULL;

  const char *linked_by = NULL;
  MatchQuery query = { finding->symptom.test, failure != NULL ? failure->text : finding->text, run->job,
                       run_variant (run, VARIANT_RELEASE) };
  g_autoptr (Match) match = triage_decide (triage, &query, &linked_by, error);
  return match != NULL ? links_of_match (match, linked_by) : NULL;
}

static GPtrArray *
decided_links (Triage *triage, const Run *run, const Finding *finding, GError **error)
{
  if (!finding->symptom.per_job)
    return store_symptom_links (triage->bot->store, finding->symptom.id, error);

  const char *release = run_variant (run, VARIANT_RELEASE);
  g_autofree char *key =
      g_strdup_printf ("%" G_GINT64_FORMAT " %s %s", finding->symptom.id, run->job, release ? release : "");
  GPtrArray *links = g_hash_table_lookup (triage->job_links, key);
  if (links == NULL)
    {
      if ((links = decide_for_job (triage, run, finding, error)) == NULL)
        return NULL;
      if (g_hash_table_size (triage->job_links) >= MAX_CACHED_DECISIONS)
        g_hash_table_remove_all (triage->job_links);
      g_hash_table_insert (triage->job_links, g_steal_pointer (&key), links);
    }
  return g_ptr_array_ref (links);
}

typedef struct
{
  Triage *triage;
  const Run *run;
  GArray *reasons;
  GPtrArray *kept; /* the arrays that the reasons point into */
} Linking;

static gboolean
add_reason (Linking *linking, const Link *link, const Finding *finding)
{
  const Verdict *verdict = verdict_on_run (linking->triage->verdicts, link->bug, linking->run);
  if (verdict != NULL && !verdict->linked)
    return FALSE;
  g_array_append_vals (linking->reasons, &(Reason){ link, finding }, 1);
  return TRUE;
}

static gboolean
keep (Linking *linking, GPtrArray *array)
{
  if (array != NULL)
    g_ptr_array_add (linking->kept, array);
  return array != NULL;
}

static gboolean
add_findings (Linking *linking, GError **error)
{
  Store *store = linking->triage->bot->store;
  GPtrArray *findings = store_findings_list (store, linking->run->id, FINDINGS_LINKABLE, error);
  if (!keep (linking, findings))
    return FALSE;

  for (guint i = 0; i < findings->len; i++)
    {
      Finding *finding = findings->pdata[i];
      GPtrArray *links = decided_links (linking->triage, linking->run, finding, error);
      if (!keep (linking, links))
        return FALSE;
      finding->bug = 0;
      for (guint k = 0; k < links->len; k++)
        if (add_reason (linking, links->pdata[k], finding) && finding->bug == 0)
          finding->bug = ((Link *)links->pdata[k])->bug;
      if (finding->bug != 0
          && !store_finding_set_bug (store, linking->run->id, finding->symptom.id, finding->bug, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_rule_hits (Linking *linking, GError **error)
{
  Store *store = linking->triage->bot->store;
  GPtrArray *hits = store_rule_hits (store, linking->run->id, error);
  if (!keep (linking, hits))
    return FALSE;

  for (guint i = 0; i < hits->len; i++)
    {
      Link *hit = hits->pdata[i];
      hit->quoted_in = hit->bug;
      if (!store_bugs_original (store, hit->quoted_in, &hit->bug, error))
        return FALSE;
      const Verdict *verdict = verdict_on_line (linking->triage->verdicts, hit->bug, hit->text);
      if (verdict == NULL || verdict->linked)
        add_reason (linking, hit, NULL);
    }
  return TRUE;
}

static void
add_verdicts (Linking *linking)
{
  GPtrArray *verdicts = linking->triage->verdicts;
  GPtrArray *links = g_ptr_array_new_with_free_func ((GDestroyNotify)link_free);
  keep (linking, links);
  for (guint i = 0; i < verdicts->len; i++)
    {
      const Verdict *verdict = verdicts->pdata[i];
      if (!verdict->linked || g_strcmp0 (verdict->build, linking->run->build) != 0
          || verdict_on_run (verdicts, verdict->original, linking->run) != verdict)
        continue;
      Link *link = link_new_by_verdict (verdict, linking->run->id);
      link->text = g_strdup (verdict->phrase);
      g_ptr_array_add (links, link);
      add_reason (linking, link, NULL);
    }
}

/* A person's word comes first. A line from a journal or a pod names the cause, and a test only the symptom.
 */
static int
strength (const Reason *reason)
{
  const Finding *finding = reason->finding;
  if (reason->link->actor != NULL)
    return finding != NULL ? 5 : 4;
  if (finding == NULL)
    return 1;
  return finding->failure != 0 ? 2 : finding->console ? 0 : 3;
}

static int
compare_reasons (gconstpointer a, gconstpointer b)
{
  const Reason *first = a, *second = b;
  if (first->link->bug != second->link->bug)
    return first->link->bug < second->link->bug ? -1 : 1;
  if (strength (first) != strength (second))
    return strength (second) - strength (first);
  return (first->link->confidence < second->link->confidence)
         - (first->link->confidence > second->link->confidence);
}

/* @reasons are all for one bug, the strongest first. */
static gboolean
store_reasons (Store *store, RunId run, const Reason *reasons, guint count, GError **error)
{
  g_autoptr (GPtrArray) signatures = g_ptr_array_new ();
  for (guint i = 0; i < count; i++)
    {
      char *signature = reasons[i].link->signature;
      if (signature != NULL && !g_ptr_array_find_with_equal_func (signatures, signature, g_str_equal, NULL))
        g_ptr_array_add (signatures, signature);
    }
  g_ptr_array_add (signatures, NULL);

  Link link = *reasons->link; /* borrows every string */
  link.run = run;
  link.signatures = (GStrv)signatures->pdata;
  link.origin = link.actor != NULL ? LINK_PERSON : link.origin;
  g_autoptr (Link) evidence = g_new0 (Link, 1);
  if (reasons->finding != NULL)
    {
      if (!link_take_evidence (store, evidence, reasons->finding, link.line, error))
        return FALSE;
      link.symptom = evidence->symptom;
      link.test = evidence->test;
      link.file = evidence->file;
      link.line = evidence->line;
      link.time = evidence->time;
      link.text = evidence->text;
    }
  return store_link_add (store, &link, error);
}

gboolean
link_run (Triage *triage, const Run *run, GError **error)
{
  g_autoptr (GArray) reasons = g_array_new (FALSE, FALSE, sizeof (Reason));
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  Linking linking = { triage, run, reasons, kept };
  if (!add_findings (&linking, error) || !add_rule_hits (&linking, error))
    return FALSE;
  add_verdicts (&linking);

  g_array_sort (reasons, compare_reasons);
  for (guint first = 0, end = 0; first < reasons->len; first = end)
    {
      const Reason *best = &g_array_index (reasons, Reason, first);
      while (end < reasons->len && g_array_index (reasons, Reason, end).link->bug == best->link->bug)
        end++;
      if (!store_reasons (triage->bot->store, run->id, best, end - first, error))
        return FALSE;
    }
  return TRUE;
}
