#include "bot/model/match.h"

static void
candidate_free (gpointer data)
{
  MatchCandidate *candidate = data;
  g_free (candidate->line);
  g_free (candidate->signature);
  g_free (candidate->quote);
  g_free (candidate);
}

Match *
match_new (void)
{
  Match *match = g_new0 (Match, 1);
  match->candidates = g_ptr_array_new_with_free_func (candidate_free);
  return match;
}

void
match_free (Match *match)
{
  g_ptr_array_unref (match->candidates);
  g_free (match);
}

const MatchCandidate *
match_candidate (const Match *match, guint rank)
{
  return rank < match->candidates->len ? match->candidates->pdata[rank] : NULL;
}

const char *
match_outcome_name (MatchOutcome outcome)
{
  static const char *const names[] = { "none", "candidates", "linked" };
  return names[outcome];
}
