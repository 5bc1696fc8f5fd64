#include "bot/triage/verdicts.h"

#include "bot/ports/store_bugs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/triage/digest.h"
#include "bot/triage/headline.h"

#include <string.h>

GPtrArray *
verdicts_load (Store *store, GError **error)
{
  g_autoptr (GPtrArray) verdicts = store_verdicts_list (store, error);
  for (guint i = 0; verdicts != NULL && i < verdicts->len; i++)
    {
      Verdict *verdict = verdicts->pdata[i];
      verdict->masked = verdict->phrase != NULL ? headline_of_line (verdict->phrase) : NULL;
      if (!store_bugs_original (store, verdict->bug, &verdict->original, error))
        return NULL;
    }
  return g_steal_pointer (&verdicts);
}

static GPtrArray *
masked_lines (const char *text)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  for (LineWalk walk = { .rest = text }; line_walk_next (&walk);)
    {
      g_autofree char *line = g_strndup (walk.line, walk.length);
      g_ptr_array_add (lines, headline_of_line (line));
    }
  return lines;
}

/* Gives the number of the line that holds the phrase, 0 for a failure with no text, or -1. */
static int
find_phrase (const Verdict *verdict, const char *test, GPtrArray *lines)
{
  if (verdict->masked == NULL || (verdict->test != NULL && g_strcmp0 (verdict->test, test) != 0))
    return -1;

  gboolean has_text = FALSE;
  for (guint i = 0; i < lines->len; i++)
    {
      const char *line = lines->pdata[i];
      has_text |= *line != '\0';
      if (*verdict->masked != '\0'
          && (verdict->test != NULL ? g_str_equal (line, verdict->masked)
                                    : strstr (line, verdict->masked) != NULL))
        return i + 1;
    }
  return verdict->test != NULL && *verdict->masked == '\0' && !has_text ? 0 : -1;
}

gboolean
verdicts_reach (GPtrArray *verdicts, gint64 after, const MatchQuery *query)
{
  g_autoptr (GPtrArray) lines = masked_lines (query->text);
  for (guint i = 0; i < verdicts->len && ((Verdict *)verdicts->pdata[i])->id > after; i++)
    if (find_phrase (verdicts->pdata[i], query->test, lines) >= 0)
      return TRUE;
  return FALSE;
}

static void
remove_bug (Match *match, BugId bug)
{
  for (guint rank = match->candidates->len; rank-- > 0;)
    if (match_candidate (match, rank)->bug == bug)
      {
        g_ptr_array_remove_index (match->candidates, rank);
        match->n_linked -= rank < match->n_linked;
      }
  match->outcome = match->candidates->len > 0 ? match_candidate (match, 0)->outcome : MATCH_NONE;
}

static void
link_bug (Match *match, const Verdict *verdict, const MatchQuery *query, int line)
{
  remove_bug (match, verdict->original);
  if (match->outcome == MATCH_NONE)
    g_ptr_array_set_size (match->candidates, 0);

  MatchCandidate *candidate = g_new0 (MatchCandidate, 1);
  *candidate = (MatchCandidate){
    .bug = verdict->original,
    .outcome = MATCH_LINKED,
    .confidence = 1,
    .line = line > 0 ? text_line_dup (query->text, line) : g_strdup (query->test),
    .line_number = line,
    .signature = g_strdup (line > 0 ? verdict->masked : query->test),
    .quoted_in = verdict->bug,
  };
  g_ptr_array_insert (match->candidates, 0, candidate);
  g_ptr_array_set_size (match->candidates, MIN (match->candidates->len, MATCH_MAX_CANDIDATES));
  match->outcome = MATCH_LINKED;
  match->n_linked = 1;
  for (guint rank = 1; rank < match->candidates->len; rank++)
    {
      MatchCandidate *displaced = match->candidates->pdata[rank];
      displaced->outcome = MIN (displaced->outcome, MATCH_CANDIDATES);
    }
}

const Verdict *
verdicts_apply (GPtrArray *verdicts, const MatchQuery *query, Match *match)
{
  if (verdicts->len == 0)
    return NULL;

  g_autoptr (GPtrArray) lines = masked_lines (query->text);
  g_autoptr (GHashTable) judged = hash_set_new ();
  const Verdict *linking = NULL;
  int linking_line = 0;
  for (guint i = 0; i < verdicts->len; i++)
    {
      const Verdict *verdict = verdicts->pdata[i];
      int line = find_phrase (verdict, query->test, lines);
      if (line < 0 || !hash_set_add (judged, verdict->original))
        continue;
      if (!verdict->linked)
        remove_bug (match, verdict->original);
      else if (linking == NULL)
        {
          linking = verdict;
          linking_line = line;
        }
    }
  if (linking != NULL)
    link_bug (match, linking, query, linking_line);
  return linking;
}

const Verdict *
verdict_on_run (GPtrArray *verdicts, BugId bug, const Run *run)
{
  for (guint i = 0; i < verdicts->len; i++)
    {
      const Verdict *verdict = verdicts->pdata[i];
      if (verdict->original == bug && g_strcmp0 (verdict->build, run->build) == 0
          && g_strcmp0 (verdict->job, run->job) == 0)
        return verdict;
    }
  return NULL;
}

const Verdict *
verdict_on_line (GPtrArray *verdicts, BugId bug, const char *line)
{
  g_autoptr (GPtrArray) lines = masked_lines (line != NULL ? line : "");
  for (guint i = 0; i < verdicts->len; i++)
    {
      const Verdict *verdict = verdicts->pdata[i];
      if (verdict->original == bug && find_phrase (verdict, NULL, lines) > 0)
        return verdict;
    }
  return NULL;
}

const Verdict *
verdict_linking_cluster (GPtrArray *verdicts, const char *cluster)
{
  g_autoptr (GHashTable) judged = hash_set_new ();
  for (guint i = 0; i < verdicts->len; i++)
    {
      const Verdict *verdict = verdicts->pdata[i];
      if (g_strcmp0 (verdict->cluster, cluster) == 0 && hash_set_add (judged, verdict->original)
          && verdict->linked)
        return verdict;
    }
  return NULL;
}
