#include "bot/text/alignment.h"

#include <string.h>

#define MAX_WORDS 128

/* Scores of the local alignment (Smith-Waterman). A place is cheap to skip, since it is expected to vary. */
#define AGREEMENT_BONUS 0.3
#define SKIP_COST 0.1
#define SKIP_COST_PER_SUBSTANCE 0.3

/* Of what agrees; it counts as OWN_CAUSE unless both start a new clause there. */
#define OWN_CAUSE_SHARE 0.3

typedef struct
{
  const Word *words;
  guint count;
  gboolean agrees[MAX_WORDS];
  float skip_costs[MAX_WORDS];
} Side;

typedef float Scores[MAX_WORDS + 1][MAX_WORDS + 1];

static void
side_init (Side *side, const GArray *words)
{
  side->words = (const Word *)words->data;
  side->count = MIN (words->len, MAX_WORDS);
  for (guint i = 0; i < side->count; i++)
    {
      const Word *word = &side->words[i];
      side->agrees[i] = FALSE;
      side->skip_costs[i] =
          SKIP_COST + (word->role == ROLE_PLACE ? 0 : SKIP_COST_PER_SUBSTANCE * word_substance (word));
    }
}

static void
fill_scores (const Side *a, const Side *b, Scores scores, guint *out_end_a, guint *out_end_b)
{
  float best = 0;
  for (guint j = 0; j <= b->count; j++)
    scores[0][j] = 0;
  for (guint i = 1; i <= a->count; i++)
    {
      float gain = AGREEMENT_BONUS + word_substance (&a->words[i - 1]);
      scores[i][0] = 0;
      for (guint j = 1; j <= b->count; j++)
        {
          float skipped =
              MAX (scores[i - 1][j] - a->skip_costs[i - 1], scores[i][j - 1] - b->skip_costs[j - 1]);
          float agreed = a->words[i - 1].term == b->words[j - 1].term ? scores[i - 1][j - 1] + gain : 0;
          scores[i][j] = MAX (agreed, skipped);
          if (scores[i][j] > best)
            {
              best = scores[i][j];
              *out_end_a = i;
              *out_end_b = j;
            }
        }
    }
}

static void
mark_agreement (Side *a, Side *b)
{
  Scores scores;
  guint i = 0, j = 0;
  fill_scores (a, b, scores, &i, &j);
  while (i > 0 && j > 0 && scores[i][j] > 0)
    if (a->words[i - 1].term == b->words[j - 1].term)
      a->agrees[--i] = b->agrees[--j] = TRUE;
    else if (scores[i - 1][j] - a->skip_costs[i - 1] >= scores[i][j - 1] - b->skip_costs[j - 1])
      i--;
    else
      j--;
}

static gboolean
side_has (const Side *side, Term term)
{
  for (guint i = 0; i < side->count; i++)
    if (side->words[i].term == term)
      return TRUE;
  return FALSE;
}

static Surplus
surplus_of (const Side *side, const Side *other)
{
  guint first = 0, end = side->count;
  while (first < end && !side->agrees[first])
    first++;
  while (end > first && !side->agrees[end - 1])
    end--;

  Surplus surplus = { .goes_on = end < side->count && side->words[end].starts_clause,
                      .at_clause = first == 0 || (first < end && side->words[first].starts_clause) };
  for (guint i = 0; i < side->count; i++)
    {
      const Word *word = &side->words[i];
      if (side->agrees[i])
        continue;
      gboolean is_near = i + 2 >= first && i <= end + 1;
      gboolean is_own = (word->role != ROLE_NONE || word->is_quoted) && !side_has (other, word->term);
      surplus.places += is_own && is_near && word->role == ROLE_PLACE;
      surplus.identities += is_own && is_near && word->role == ROLE_IDENTITY;
      surplus.quoted += is_own && i + 2 >= first && word->is_quoted && word->role != ROLE_PLACE;
      if (word->role == ROLE_PLACE)
        continue;
      if (i >= first && i <= end && word->is_plain && !side_has (other, word->term))
        {
          surplus.plain++;
          surplus.negates |= i < end && word->term == term_of_text ("not", strlen ("not"));
        }
      if (i < first)
        surplus.before += word_substance (word);
      else if (i >= end)
        surplus.after += word_substance (word);
      else
        surplus.inside += word_substance (word);
    }
  return surplus;
}

Alignment
alignment_of (const GArray *ours, const GArray *theirs)
{
  Side a, b;
  side_init (&a, ours);
  side_init (&b, theirs);
  mark_agreement (&a, &b);

  Alignment alignment = { .ours = surplus_of (&a, &b), .theirs = surplus_of (&b, &a) };
  for (guint i = 0; i < a.count; i++)
    if (a.agrees[i])
      *(a.words[i].role == ROLE_PLACE ? &alignment.places : &alignment.cause) += word_substance (&a.words[i]);
  return alignment;
}

gboolean
alignment_swaps_word (const Alignment *alignment)
{
  const Surplus *ours = &alignment->ours, *theirs = &alignment->theirs;
  return MIN (ours->plain, theirs->plain) > 0 || ours->negates != theirs->negates;
}

gboolean
alignment_tells_apart (const Alignment *alignment)
{
  const Surplus *ours = &alignment->ours, *theirs = &alignment->theirs;
  if (ours->identities > 0 && theirs->identities > 0)
    return TRUE;
  if (ours->after < OWN_CAUSE)
    return theirs->goes_on && theirs->after >= OWN_CAUSE;
  return MIN (ours->after, theirs->after) >= MAX (OWN_CAUSE, OWN_CAUSE_SHARE * alignment->cause)
         || (ours->goes_on && theirs->goes_on && theirs->after >= OWN_CAUSE);
}
