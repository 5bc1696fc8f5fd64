#include "bot/match/corrections/corrections.h"

#include "bot/ports/store_bugs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/digest.h"
#include "bot/text/test_name.h"

#include <string.h>

void
correction_read_phrase (Correction *correction)
{
  if (correction->phrase == NULL)
    return;
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free);
  line_read (&(LineContext){ 0 }, correction->phrase, 1, ORIGIN_MACHINE, lines);
  const Line *line = lines->len > 0 ? line_at (lines, lines->len - 1) : NULL;
  correction->normalised = g_strdup (line != NULL ? line->text : "");
  correction->values = line != NULL && line->traits & TRAIT_COMPARES ? g_strdup (line->values) : NULL;
}

GPtrArray *
corrections_load (Store *store, GError **error)
{
  g_autoptr (GPtrArray) corrections = store_corrections_list (store, error);
  for (guint i = 0; corrections != NULL && i < corrections->len; i++)
    {
      Correction *correction = corrections->pdata[i];
      correction_read_phrase (correction);
      if (!store_bugs_original (store, correction->bug, &correction->original, error))
        return NULL;
    }
  return g_steal_pointer (&corrections);
}

static gboolean
line_holds_phrase (const Line *line, const Correction *correction)
{
  if (correction->normalised == NULL || *correction->normalised == '\0')
    return FALSE;
  if (correction->values != NULL && line->values != NULL && strstr (line->values, correction->values) == NULL)
    return FALSE;
  return correction->test != NULL ? g_str_equal (line->text, correction->normalised)
                                  : strstr (line->text, correction->normalised) != NULL;
}

/* It names no run or cluster, so it is about a line and not about the failures that have the line. */
static gboolean
rules_out_line (const Correction *correction)
{
  return !correction->linked && correction->job == NULL && correction->cluster == NULL;
}

/* Sets @out_line to the line that holds the phrase. An empty phrase is for a test's failures that say
 * nothing, which have no line. */
static gboolean
find_phrase (const Correction *correction, const char *test, GPtrArray *lines, const Line **out_line)
{
  *out_line = NULL;
  if (correction->normalised == NULL
      || (correction->test != NULL && (test == NULL || !test_names_equal (correction->test, test))))
    return FALSE;

  gboolean has_text = FALSE;
  for (guint i = 0; *out_line == NULL && i < lines->len; i++)
    {
      has_text |= line_can_be_evidence (line_at (lines, i));
      *out_line = line_holds_phrase (line_at (lines, i), correction) ? line_at (lines, i) : NULL;
    }
  return *out_line != NULL || (correction->test != NULL && *correction->normalised == '\0' && !has_text);
}

gboolean
corrections_rule_out (GPtrArray *corrections, BugId bug, const Line *line)
{
  for (guint i = 0; i < corrections->len; i++)
    {
      const Correction *correction = corrections->pdata[i];
      if (correction->original == bug && line_holds_phrase (line, correction))
        return rules_out_line (correction);
    }
  return FALSE;
}

gboolean
corrections_reach (GPtrArray *corrections, gint64 after, const char *test, const char *text)
{
  g_autoptr (GPtrArray) lines = lines_of_output (text);
  const Line *line = NULL;
  for (guint i = 0; i < corrections->len && ((Correction *)corrections->pdata[i])->id > after; i++)
    if (find_phrase (corrections->pdata[i], test, lines, &line))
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
link_bug (Match *match, const Correction *correction, const char *test, const Line *line)
{
  remove_bug (match, correction->original);
  if (match->outcome == MATCH_NONE)
    g_ptr_array_set_size (match->candidates, 0);

  MatchCandidate *candidate = g_new0 (MatchCandidate, 1);
  *candidate = (MatchCandidate){
    .bug = correction->original,
    .outcome = MATCH_LINKED,
    .confidence = 1,
    .line = g_strdup (line != NULL ? line->printed : test),
    .line_number = line != NULL ? line->number : 0,
    .signature = g_strdup (line != NULL ? correction->normalised : test),
    .quoted_in = correction->bug,
  };
  g_ptr_array_insert (match->candidates, 0, candidate);
  g_ptr_array_set_size (match->candidates, MIN (match->candidates->len, MATCH_MAX_CANDIDATES));
  match->outcome = MATCH_LINKED;
  match->n_linked = 1;
  for (guint rank = 1; rank < match->candidates->len; rank++)
    {
      MatchCandidate *displaced = match->candidates->pdata[rank];
      displaced->basis = BASIS_NONE;
      displaced->outcome = MIN (displaced->outcome, MATCH_CANDIDATES);
    }
}

static gboolean
rests_on (const Match *match, BugId bug, const Line *line)
{
  for (guint rank = 0; line != NULL && rank < match->candidates->len; rank++)
    if (match_candidate (match, rank)->bug == bug
        && match_candidate (match, rank)->line_number == line->number)
      return TRUE;
  return FALSE;
}

const Correction *
corrections_apply (GPtrArray *corrections, const char *test, GPtrArray *lines, Match *match)
{
  if (corrections->len == 0)
    return NULL;

  g_autoptr (GHashTable) judged = hash_set_new ();
  const Correction *linking = NULL;
  const Line *linking_line = NULL;
  for (guint i = 0; i < corrections->len; i++)
    {
      const Correction *correction = corrections->pdata[i];
      const Line *line = NULL;
      if (!find_phrase (correction, test, lines, &line) || !hash_set_add (judged, correction->original))
        continue;
      if (correction->linked && linking == NULL)
        {
          linking = correction;
          linking_line = line;
        }
      else if (!correction->linked
               && (!rules_out_line (correction) || rests_on (match, correction->original, line)))
        remove_bug (match, correction->original);
    }
  if (linking != NULL)
    link_bug (match, linking, test, linking_line);
  return linking;
}

const Correction *
correction_on_run (GPtrArray *corrections, BugId bug, const Run *run)
{
  for (guint i = 0; i < corrections->len; i++)
    {
      const Correction *correction = corrections->pdata[i];
      if (correction->original == bug && g_strcmp0 (correction->build, run->build) == 0
          && g_strcmp0 (correction->job, run->job) == 0)
        return correction;
    }
  return NULL;
}

const Correction *
correction_on_line (GPtrArray *corrections, BugId bug, const char *line)
{
  g_autoptr (GPtrArray) lines = lines_of_output (line != NULL ? line : "");
  const Line *found = NULL;
  for (guint i = 0; i < corrections->len; i++)
    {
      const Correction *correction = corrections->pdata[i];
      if (correction->original == bug && find_phrase (correction, NULL, lines, &found))
        return correction;
    }
  return NULL;
}

const Correction *
correction_linking_cluster (GPtrArray *corrections, const char *cluster)
{
  g_autoptr (GHashTable) judged = hash_set_new ();
  for (guint i = 0; i < corrections->len; i++)
    {
      const Correction *correction = corrections->pdata[i];
      if (g_strcmp0 (correction->cluster, cluster) == 0 && hash_set_add (judged, correction->original)
          && correction->linked)
        return correction;
    }
  return NULL;
}
