#include "bot/suspects/blame.h"

#include "bot/util/text.h"

#include <math.h>

/* A clue of strength x multiplies a change's odds by 1 + gain * x. */
static const struct
{
  const char *name;
  double gain;
} KINDS[CLUE_COUNT] = {
  [CLUE_QUOTE] = { "quote", 2 },      [CLUE_STACK] = { "stack", 4 },   [CLUE_NAME] = { "name", 4 },
  [CLUE_OWNER] = { "owner", 4 },      [CLUE_TITLE] = { "title", 4 },   [CLUE_PATH] = { "path", 2 },
  [CLUE_VARIANT] = { "variant", 6 },  [CLUE_DIFF] = { "diff", 1 },     [CLUE_FUNCTION] = { "function", 6 },
  [CLUE_REMOVED] = { "removed", 16 }, [CLUE_TESTED] = { "tested", 2 },
};

#define LONG_QUOTE 3.0
#define HARMLESS_ODDS 0.1
#define ONLY_ADDS_ODDS 0.2
#define LARGE_REWRITE 15 /* lines, at which a change's odds have doubled */
#define SPARED_ODDS 0.3
#define NO_CHANGE_ODDS 10.0 /* plus one for each candidate: the odds that no change is at fault */
#define SHOWN_STRENGTH 0.25
#define SHOWN_CHARACTERS 160

/* What it takes to be named as the likely cause. */
#define CONFIDENT_QUOTE 2.0
#define CONFIDENT_BACKING 3.0 /* the odds from its other clues */
#define CONFIDENT_QUOTED_SHARE 0.3
#define CONFIDENT_LEAD 4.0

typedef struct
{
  Clue clue;
  const FailureText *failure;
  double weight;
} ShownClue;

typedef struct
{
  guint candidate;
  double score;
  double quoted_share; /* of the failures that quote what it introduced, with other clues agreeing */
  ShownClue reasons[CLUE_COUNT];
} Blame;

/* A long quote is far more than twice as telling as one of half the length. */
static double
clue_odds (ClueKind kind, double strength)
{
  return 1 + KINDS[kind].gain * (kind == CLUE_QUOTE ? strength * MIN (strength, LONG_QUOTE) : strength);
}

static double
prior_odds (const ClueFinder *finder, guint candidate)
{
  double odds =
      1 + log1p (MIN (candidate_rewritten_lines (finder, candidate), LARGE_REWRITE)) / log1p (LARGE_REWRITE);
  if (candidate_is_harmless (finder, candidate))
    odds *= HARMLESS_ODDS;
  if (candidate_only_adds (finder, candidate))
    odds *= ONLY_ADDS_ODDS;
  if (candidate_is_for_spared (finder, candidate))
    odds *= SPARED_ODDS;
  return odds;
}

static double
weigh_suspect (const ClueFinder *finder, const FailureText *failure, double share, const Clue *clues,
               Blame *suspect)
{
  double odds = prior_odds (finder, suspect->candidate);
  for (ClueKind kind = 0; kind < CLUE_COUNT; kind++)
    {
      odds *= clue_odds (kind, clues[kind].strength);
      double weight = share * clues[kind].strength;
      if (clues[kind].strength >= SHOWN_STRENGTH && weight > suspect->reasons[kind].weight)
        suspect->reasons[kind] = (ShownClue){ clues[kind], failure, weight };
    }

  const Clue *quote = &clues[CLUE_QUOTE];
  gboolean backed = odds >= CONFIDENT_BACKING * clue_odds (CLUE_QUOTE, quote->strength);
  if (quote->introduced && quote->strength >= CONFIDENT_QUOTE && backed && !failure->outage)
    suspect->quoted_share += share;
  return odds;
}

static void
hand_out_blame (const ClueFinder *finder, const FailureText *failure, double share, Blame *suspects,
                guint count)
{
  g_autofree double *odds = g_new0 (double, count + 1);
  double diff_odds = 0;
  guint diffs = 0;
  for (guint i = 0; i < count; i++)
    {
      Clue clues[CLUE_COUNT];
      clues_find (finder, i, failure, clues);
      odds[i] = weigh_suspect (finder, failure, share, clues, &suspects[i]);
      if (!candidate_has_diff (finder, i))
        continue;
      diff_odds +=
          clue_odds (CLUE_PATH, clues[CLUE_PATH].strength) * clue_odds (CLUE_DIFF, clues[CLUE_DIFF].strength);
      diffs++;
    }

  /* A diff that is not known is no proof of innocence, so it counts as an average one. */
  double total = NO_CHANGE_ODDS + count;
  for (guint i = 0; i < count; i++)
    {
      if (diffs > 0 && !candidate_has_diff (finder, i))
        odds[i] *= diff_odds / diffs;
      total += odds[i];
    }
  for (guint i = 0; i < count; i++)
    suspects[i].score += share * odds[i] / total;
}

static int
compare_suspects (gconstpointer a, gconstpointer b)
{
  const Blame *left = a, *right = b;
  if (left->score != right->score)
    return left->score > right->score ? -1 : 1;
  return (int)left->candidate - (int)right->candidate;
}

/* Why the first of @suspects cannot be named as the cause, or NULL. */
static const char *
doubt_of_first (const FailureTexts *failures, const Blame *suspects, guint count, gboolean complete)
{
  if (failures->on_older_code)
    return "older-code";
  if (count > 1 && (suspects[0].score < CONFIDENT_LEAD * suspects[1].score || suspects[1].quoted_share > 0))
    return "rival";
  if (suspects[0].quoted_share < CONFIDENT_QUOTED_SHARE)
    return "no-quote";
  return complete ? NULL : "gaps";
}

static void
reason_clear (gpointer reason)
{
  g_free (((SuspectReason *)reason)->text);
}

static void
append_reason (GArray *reasons, const char *kind, const char *text, const char *path)
{
  SuspectReason reason = { kind, text != NULL ? text_shorten (text, SHOWN_CHARACTERS) : NULL, path };
  g_array_append_val (reasons, reason);
}

static GArray *
list_reasons (const ClueFinder *finder, const Blame *suspect)
{
  GArray *reasons = g_array_new (FALSE, FALSE, sizeof (SuspectReason));
  g_array_set_clear_func (reasons, reason_clear);
  for (ClueKind kind = 0; kind < CLUE_COUNT; kind++)
    {
      const ShownClue *reason = &suspect->reasons[kind];
      if (reason->failure == NULL)
        continue;

      g_autofree char *text = reason->clue.text != NULL
                                  ? g_utf8_make_valid (reason->clue.text, reason->clue.length)
                                  : clues_shared_words (finder, suspect->candidate, reason->failure, kind);
      if (*text != '\0')
        append_reason (reasons, KINDS[kind].name, text, reason->clue.path);
    }
  if (candidate_is_harmless (finder, suspect->candidate))
    append_reason (reasons, "harmless", NULL, NULL);
  if (reasons->len > 0 && candidate_only_adds (finder, suspect->candidate))
    append_reason (reasons, "adds", NULL, NULL);
  if (candidate_is_for_spared (finder, suspect->candidate))
    append_reason (reasons, "spared", NULL, NULL);
  return reasons;
}

static void
ranked_change_clear (gpointer ranked)
{
  g_array_unref (((RankedChange *)ranked)->reasons);
}

GArray *
blame_rank (const FailureTexts *failures, const Candidate *candidates, guint count, gboolean complete)
{
  g_autoptr (ClueFinder) finder = clue_finder_new (failures, candidates, count);
  g_autofree Blame *suspects = g_new0 (Blame, count + 1);
  for (guint i = 0; i < count; i++)
    suspects[i].candidate = i;

  g_autofree double *shares = failure_texts_shares (failures);
  for (guint i = 0; i < failures->list->len; i++)
    hand_out_blame (finder, failures->list->pdata[i], shares[i], suspects, count);
  qsort (suspects, count, sizeof *suspects, compare_suspects);

  GArray *ranking = g_array_new (FALSE, FALSE, sizeof (RankedChange));
  g_array_set_clear_func (ranking, ranked_change_clear);
  for (guint i = 0; i < count; i++)
    {
      const Candidate *candidate = &candidates[suspects[i].candidate];
      const char *doubt = i == 0 ? doubt_of_first (failures, suspects, count, complete) : NULL;
      if (i == 0 && doubt == NULL && candidate->change->dropped)
        doubt = "dropped";
      RankedChange ranked = { candidate, suspects[i].score, i == 0 && doubt == NULL,
                              list_reasons (finder, &suspects[i]), doubt };
      g_array_append_val (ranking, ranked);
    }
  return ranking;
}
