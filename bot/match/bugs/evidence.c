#include "bot/match/bugs/evidence.h"

#include "bot/text/alignment.h"
#include "bot/text/fragment.h"
#include "bot/text/sentence.h"
#include "bot/text/shape.h"
#include "bot/text/stems.h"
#include "bot/text/test_name.h"

#include <string.h>

#define MAX_COMPARED_FAULTS 20

/* How people say that a test fails. A bug that names a test without any of these, or a value of its failure,
 * is about something else. */
#define COMPLAINTS                                                                                           \
  "(?i)fail|flak|intermittent|sporadic|regress|broke|break|crash|segfault|abort|panic|hang|\\bdie[sd]\\b|"   \
  "stuck|never|"                                                                                             \
  "time[ds]? ?out|timing out|error|\\bred\\b|unstable|not pass|pass rate"

static gboolean
is_better (const Comparison *first, const Comparison *second)
{
  if (first->sameness != second->sameness)
    return first->sameness > second->sameness;
  if (first->by_causes != second->by_causes)
    return first->by_causes;
  return first->tie + first->agreement > second->tie + second->agreement;
}

static void
consider (Evidence *evidence, Comparison comparison, const Passage *passage)
{
  if (comparison.ours != NULL
      && (evidence->passage == NULL || is_better (&comparison, &evidence->comparison)))
    {
      evidence->comparison = comparison;
      evidence->passage = passage;
    }
}

/* A line that is little more than the test's name, or a count of failures, is no cause. */
static gboolean
quotes_cause (const Fault *quoted, const char *test)
{
  /* A summary gives the test's place, which is no trace. */
  if (quoted->n_frames > 1
      || (quoted->n_frames == 1 && (quoted->frames[0].function != NULL || fault_cause (quoted) != NULL)))
    return TRUE;
  guint first = 0;
  while (first < quoted->statements->len
         && text_names_test (statement_at (quoted, first)->line->message, test))
    first++;
  if (first == quoted->statements->len)
    return FALSE;
  const Statement *cause = statement_at (quoted, first);
  /* What stands under a runner's heading, or after a place in a file, is the test's own. A title with tags
   * may be followed by anything. */
  if (cause->line->kind != LINE_MESSAGE)
    return (quoted->test != NULL ? *quoted->test != '[' : shape_source_line (cause->line->printed) > 0)
           && cause->substance >= OWN_CAUSE;
  gboolean has_stock = FALSE;
  for (guint i = 0; i < cause->words->len; i++)
    has_stock |= word_at (cause->words, i)->is_stock;
  return has_stock || cause->line->traits & (TRAIT_VERDICT | TRAIT_LABELLED | TRAIT_COMPARES)
         || cause->substance >= GENERIC_SUBSTANCE;
}

static gboolean
complains (const Passage *passage, const Line *naming, const Fault *fault)
{
  for (guint i = 0; i < passage->lines->len; i++)
    if (g_regex_match_simple (COMPLAINTS, line_at (passage->lines, i)->printed, 0, 0)
        || (line_at (passage->lines, i) == naming && fault_has_value_of (fault, naming)))
      return TRUE;
  return naming->kind == LINE_TEST || naming->words->len == 1;
}

static gboolean
only_names (const Family *family, const Evidence *evidence, const Fault *fault)
{
  gboolean is_complaint = FALSE;
  for (guint i = 0; i < family->passages->len; i++)
    {
      const Passage *passage = family->passages->pdata[i];
      for (guint k = 0; passage->comment != IN_SUMMARY && k < passage->faults->len; k++)
        if (quotes_cause (passage->faults->pdata[k], fault->test))
          return FALSE;
      is_complaint |= passage->comment <= 0 && complains (passage, evidence->naming, fault);
    }
  return is_complaint && evidence->naming_passage->comment <= 0;
}

/* Some tests' names read like a message. */
static gboolean
is_only_name (const Line *line, const char *test)
{
  return test != NULL && line != NULL && text_names_test (line->message, test)
         && text_substance (line->text) - texts_common_words (line->text, test) < GENERIC_SUBSTANCE;
}

static gboolean
shares_stem (const char *text, GHashTable *stems)
{
  const char *end = text + strlen (text);
  for (WordPart part; word_part_next (&text, end, &part);)
    if (stop_word_usage (part.start, part.length) == 0 && word_part_is_among (&part, stems))
      return TRUE;
  return FALSE;
}

static gboolean
is_topic (const Fault *fault, GHashTable *topic)
{
  return fault->test != NULL
         && (shares_stem (fault->test, topic)
             || (fault_cause (fault) != NULL && shares_stem (fault_cause (fault)->text, topic)));
}

/* A pasted log has whatever else failed that day. Where the summary speaks of some of its failures, the
 * others are not the bug's. */
static gboolean
is_bystander (const Fault *quoted, const Passage *passage, const Family *family)
{
  const Passage *summary = family->passages->pdata[0];
  if (quoted->test == NULL || passage->faults->len < 2 || summary->comment != IN_SUMMARY
      || summary->lines->len == 0)
    return FALSE;
  g_autoptr (GHashTable) topic = stems_of_texts ((char *[]){ line_at (summary->lines, 0)->printed, NULL });
  gboolean has_topic = FALSE;
  for (guint i = 0; i < passage->faults->len; i++)
    {
      const Fault *other = passage->faults->pdata[i];
      if (!is_topic (other, topic))
        continue;
      if (other == quoted || faults_compare (quoted, other, TIE_UNKNOWN).sameness != SAME_NOT)
        return FALSE;
      has_topic = TRUE;
    }
  return has_topic;
}

static gboolean
has_trace (const Passage *passage)
{
  for (guint i = 0; i < passage->faults->len; i++)
    if (((const Fault *)passage->faults->pdata[i])->n_frames > 0)
      return TRUE;
  return FALSE;
}

static void
compare_with_passage (Evidence *evidence, const Fault *fault, const Passage *passage, const Family *family,
                      Tie tie)
{
  for (guint i = 0; i < passage->faults->len; i++)
    {
      const Fault *quoted = passage->faults->pdata[i];
      Comparison comparison = faults_compare (fault, quoted, tie);
      if (is_only_name (comparison.theirs, fault->test) && !is_only_name (comparison.ours, fault->test))
        continue;
      if (comparison.sameness != SAME_NOT && is_bystander (quoted, passage, family))
        {
          evidence->is_bystander = TRUE;
          continue;
        }
      consider (evidence, comparison, passage);
      evidence->other_cause |= comparison.other_cause && comparison.agreement >= 1;
      evidence->fails_otherwise |= comparison.tie >= TIE_FRAME && comparison.sameness == SAME_NOT
                                   && comparison.by_causes && comparison.theirs->traits & TRAIT_VERDICT
                                   && comparison.agreement < GENERIC_SUBSTANCE;
      evidence->other_frame |= comparison.other_frames;
      evidence->same_frame |= fault->n_frames > 0 && quoted->n_frames > 0 && !comparison.other_frames;
    }
  for (guint i = 0; evidence->comparison.sameness != SAME_FAILURE && i < passage->lines->len; i++)
    if (line_at (passage->lines, i)->kind == LINE_PROSE)
      {
        Comparison comparison = fault_compare_prose (fault, line_at (passage->lines, i), tie);
        if (comparison.sameness == SAME_NOT && passage->faults->len == 0)
          comparison = fault_find_line (fault, line_at (passage->lines, i), tie);
        if (comparison.sameness == SAME_FAILURE)
          consider (evidence, comparison, passage);
      }
  for (guint i = 0;
       evidence->comparison.sameness != SAME_FAILURE && !has_trace (passage) && i < passage->lines->len; i++)
    consider (evidence, fault_find_mention (fault, line_at (passage->lines, i)), passage);
}

static void
compare_fragment (Evidence *evidence, const Fault *fault, const Passage *passage, Tie tie)
{
  if (evidence->comparison.sameness == SAME_FAILURE || has_trace (passage))
    return;
  Comparison comparison = fault_compare_fragment (fault, passage->lines, tie);
  if (comparison.sameness != SAME_NOT)
    consider (evidence, comparison, passage);
  evidence->other_cause |= comparison.other_cause;
}

static const Line *
find_naming (const Passage *passage, const Fault *fault)
{
  const Line *naming = fault->test != NULL ? passage_find_test (passage, fault->test) : NULL;
  return naming == NULL && fault->inner_test != NULL ? passage_find_test (passage, fault->inner_test)
                                                     : naming;
}

static void
find_value (Evidence *evidence, const Fault *fault, const Passage *passage)
{
  if (passage->comment > 0 || has_trace (passage) || fault_cause (fault) == NULL
      || !fault_cause (fault)->compares)
    return;
  for (guint i = 0; evidence->valuing == NULL && i < passage->lines->len; i++)
    if (line_at (passage->lines, i)->kind == LINE_PROSE
        && fault_has_value_of (fault, line_at (passage->lines, i)))
      {
        evidence->valuing = line_at (passage->lines, i);
        evidence->valuing_passage = passage;
        evidence->valued = fault_cause (fault)->line;
      }
}

Evidence
evidence_find (GPtrArray *faults, const Family *family)
{
  Evidence evidence = { 0 };
  for (guint i = 0; i < MIN (faults->len, MAX_COMPARED_FAULTS); i++)
    {
      const Fault *fault = faults->pdata[i];
      gboolean is_in_summary = FALSE;
      for (guint k = 0; k < family->passages->len; k++)
        {
          const Passage *passage = family->passages->pdata[k];
          const Line *naming = find_naming (passage, fault);
          is_in_summary |= naming != NULL && passage->comment == IN_SUMMARY;
          if (naming != NULL && evidence.naming == NULL)
            {
              evidence.naming = naming;
              evidence.naming_passage = passage;
              evidence.only_names = only_names (family, &evidence, fault);
            }
          if (i == 0)
            find_value (&evidence, fault, passage);
          Tie tie = naming != NULL || is_in_summary ? TIE_TEST : TIE_UNKNOWN;
          compare_with_passage (&evidence, fault, passage, family, tie);
          compare_fragment (&evidence, fault, passage, tie);
        }
    }
  evidence.other_cause &= evidence.comparison.sameness != SAME_FAILURE;
  evidence.only_names &= evidence.comparison.sameness != SAME_BUT_VALUES && !evidence.other_cause;
  evidence.other_frame &= !evidence.same_frame;
  return evidence;
}
