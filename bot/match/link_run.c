/* One run's links, from its symptoms' decisions, rules' hits and people's corrections. */
#include "bot/match/by_name.h"
#include "bot/match/clusters/unexplained.h"
#include "bot/match/corrections/corrections.h"
#include "bot/match/state.h"
#include "bot/match/streak.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/ports/store_vetting.h"
#include "bot/text/digest.h"

#define MAX_CACHED_DECISIONS 10000

/* One reason to link a run. Both are borrowed. */
typedef struct
{
  const Link *link;
  const Occurrence *occurrence; /* NULL for a rule's hit or a correction on the run */
} Reason;

gboolean
link_take_evidence (Store *store, Link *link, const Occurrence *occurrence, gint64 number, GError **error)
{
  link->symptom = occurrence->symptom.id;
  link->test = g_strdup (occurrence->symptom.test);
  link->file = g_strdup (occurrence->file);
  link->time = occurrence->time;
  link->line = occurrence->failure != 0 ? number : occurrence->line + MAX (number - 1, 0);

  g_autoptr (Failure) failure = NULL;
  if (occurrence->failure != 0 && (failure = store_failure_get (store, occurrence->failure, error)) == NULL)
    return FALSE;
  if (number == 0 && link->test != NULL)
    link->text = g_strdup (link->test);
  else
    link->text = text_line_dup (failure != NULL ? failure->text : occurrence->text, MAX (number, 1));
  return TRUE;
}

Link *
link_new_by_correction (const Correction *correction, RunId run)
{
  Link link = {
    .run = run,
    .bug = correction->original,
    .origin = LINK_PERSON,
    .confidence = 1,
    .actor = g_strdup (correction->actor),
    .signature = g_strdup (correction->normalised),
    .quoted_in = correction->bug,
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
        .basis = candidate->basis,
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

GPtrArray *
links_decide_for_job (Triage *triage, const Run *run, const Symptom *symptom, GError **error)
{
  const char *linked_by = NULL;
  MatchQuery query = { symptom->test, symptom->sample,     run->job, run_variant (run, VARIANT_RELEASE),
                       TRUE,          !symptom->is_failure };
  g_autoptr (Match) match = triage_decide (triage, &query, &linked_by, error);
  if (match == NULL)
    return NULL;
  g_autoptr (GPtrArray) links = links_of_match (match, linked_by);
  for (guint i = links->len; i-- > 0;)
    {
      gboolean is_held = FALSE;
      if (!store_evidence_is_held (triage->bot->store, symptom->id, links->pdata[i], &is_held, error))
        return NULL;
      if (is_held)
        g_ptr_array_remove_index (links, i);
    }
  return g_steal_pointer (&links);
}

static GPtrArray *
decided_links (Triage *triage, const Run *run, const Occurrence *occurrence, GError **error)
{
  if (!occurrence->symptom.per_job)
    return store_symptom_links (triage->bot->store, occurrence->symptom.id, error);

  const char *release = run_variant (run, VARIANT_RELEASE);
  g_autofree char *key = g_strdup_printf ("%" G_GINT64_FORMAT " %s %s", occurrence->symptom.id, run->job,
                                          release ? release : "");
  GPtrArray *links = g_hash_table_lookup (triage->job_links, key);
  if (links == NULL)
    {
      if ((links = links_decide_for_job (triage, run, &occurrence->symptom, error)) == NULL)
        return NULL;
      if (g_hash_table_size (triage->job_links) >= MAX_CACHED_DECISIONS)
        g_hash_table_remove_all (triage->job_links);
      g_hash_table_insert (triage->job_links, g_steal_pointer (&key), links);
    }
  return g_ptr_array_ref (links);
}

/* The bugs that quote @failure with other values, and have had its test's failures up to now. */
static GPtrArray *
links_by_streak (Store *store, const Run *run, const Occurrence *failure, GError **error)
{
  g_autoptr (GPtrArray) links = store_symptom_held_values (store, failure->symptom.id, error);
  if (links == NULL || links->len == 0)
    return g_steal_pointer (&links);
  g_autoptr (GPtrArray) before = streak_failures_before (store, run, failure, error);
  for (guint i = links->len; before != NULL && i-- > 0;)
    {
      gboolean goes_on = FALSE;
      for (guint k = 0; k < before->len; k++)
        goes_on |= ((const Occurrence *)before->pdata[k])->bug == ((const Link *)links->pdata[i])->bug;
      if (!goes_on)
        g_ptr_array_remove_index (links, i);
    }
  return before != NULL ? g_steal_pointer (&links) : NULL;
}

typedef struct
{
  Triage *triage;
  const Run *run;
  GArray *reasons;
  GPtrArray *kept; /* the arrays that the reasons point into */
} Linking;

static gboolean
add_reason (Linking *linking, const Link *link, const Occurrence *occurrence)
{
  const Correction *correction = correction_on_run (linking->triage->corrections, link->bug, linking->run);
  if (correction != NULL && !correction->linked)
    return FALSE;
  g_array_append_vals (linking->reasons, &(Reason){ link, occurrence }, 1);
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
may_link (const Linking *linking, const Occurrence *occurrence, const Link *link, gboolean *out_may,
          GError **error)
{
  *out_may = link->actor != NULL || !occurrence->aside;
  return !*out_may || link->actor != NULL || link->basis != BASIS_NAME
         || name_is_telling (linking->triage->bot->store, linking->run, occurrence, link->bug, out_may,
                             error);
}

static gboolean
add_occurrences (Linking *linking, GError **error)
{
  Store *store = linking->triage->bot->store;
  GPtrArray *occurrences = store_occurrences_list (store, linking->run->id, OCCURRENCES_LINKABLE, error);
  if (!keep (linking, occurrences))
    return FALSE;

  for (guint i = 0; i < occurrences->len; i++)
    {
      Occurrence *occurrence = occurrences->pdata[i];
      GPtrArray *links = decided_links (linking->triage, linking->run, occurrence, error);
      if (!keep (linking, links))
        return FALSE;
      if (links->len == 0 && occurrence->symptom.test != NULL
          && !keep (linking, links = links_by_streak (store, linking->run, occurrence, error)))
        return FALSE;
      occurrence->bug = 0;
      for (guint k = 0; k < links->len; k++)
        {
          const Link *link = links->pdata[k];
          gboolean is_allowed = FALSE;
          if (!may_link (linking, occurrence, link, &is_allowed, error))
            return FALSE;
          if (is_allowed && add_reason (linking, link, occurrence) && occurrence->bug == 0)
            occurrence->bug = link->bug;
        }
      if (occurrence->bug != 0
          && !store_occurrence_set_bug (store, linking->run->id, occurrence->symptom.id, occurrence->bug,
                                        error))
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
      const Correction *correction = correction_on_line (linking->triage->corrections, hit->bug, hit->text);
      if (correction == NULL || correction->linked)
        add_reason (linking, hit, NULL);
    }
  return TRUE;
}

static void
add_corrections (Linking *linking)
{
  GPtrArray *corrections = linking->triage->corrections;
  GPtrArray *links = g_ptr_array_new_with_free_func ((GDestroyNotify)link_free);
  keep (linking, links);
  for (guint i = 0; i < corrections->len; i++)
    {
      const Correction *correction = corrections->pdata[i];
      if (!correction->linked || g_strcmp0 (correction->build, linking->run->build) != 0
          || correction_on_run (corrections, correction->original, linking->run) != correction)
        continue;
      Link *link = link_new_by_correction (correction, linking->run->id);
      link->text = g_strdup (correction->phrase);
      g_ptr_array_add (links, link);
      add_reason (linking, link, NULL);
    }
}

/* A person's word comes first. A line from a journal or a pod names the cause, and a test only the symptom.
 */
static int
strength (const Reason *reason)
{
  const Occurrence *occurrence = reason->occurrence;
  if (reason->link->actor != NULL)
    return occurrence != NULL ? 5 : 4;
  if (occurrence == NULL)
    return 1;
  if (occurrence->symptom.is_failure)
    return reason->link->basis == BASIS_NAME ? 0 : 2;
  return occurrence->console ? 0 : 3;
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
  if (reasons->occurrence != NULL)
    {
      if (!link_take_evidence (store, evidence, reasons->occurrence, link.line, error))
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
  if (!add_occurrences (&linking, error) || !add_rule_hits (&linking, error))
    return FALSE;
  add_corrections (&linking);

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
