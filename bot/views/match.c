#include "bot/views/match.h"

#include "bot/ports/store_bugs.h"

#include <math.h>

static gboolean
append_evidence (Bot *bot, const MatchCandidate *candidate, json_object *list, GError **error)
{
  g_autoptr (Bug) bug = store_bugs_get (bot->store, candidate->bug, BUG_FIELDS_ONLY, error);
  if (bug == NULL)
    return FALSE;

  json_object *evidence = json_append_object (list);
  json_put_int (evidence, "bug", bug->id);
  json_put_string (evidence, "summary", bug->summary);
  json_put_string (evidence, "status", bug->status);
  json_put_string (evidence, "outcome", match_outcome_name (candidate->outcome));
  json_put_string (evidence, "basis", basis_name (candidate->basis));
  json_put_real (evidence, "confidence", round (candidate->confidence * 1000) / 1000);
  json_put_string (evidence, "line", candidate->line);
  json_put_int (evidence, "line_number", candidate->line_number);
  json_put_string (evidence, "signature", candidate->signature);
  json_put_string (evidence, "quote", candidate->quote);
  json_put_int (evidence, "quoted_in", candidate->quoted_in);
  json_put (evidence, "comment",
            candidate->comment == IN_SUMMARY ? NULL : json_object_new_int (candidate->comment));
  return TRUE;
}

json_object *
match_view (Bot *bot, const Match *match, GError **error)
{
  g_autoptr (json_object) result = json_object_new_object ();
  json_object *bugs = json_put_array (result, "bugs");
  json_object *candidates = json_put_array (result, "candidates");
  json_object *evidence = json_put_array (result, "evidence");
  MatchOutcome outcome = MATCH_NONE;
  for (guint i = 0; i < match->candidates->len; i++)
    {
      const MatchCandidate *candidate = match_candidate (match, i);
      if (!bot_may_show_bug (bot, candidate->bug))
        continue;
      if (!append_evidence (bot, candidate, evidence, error))
        return NULL;
      json_append_int (candidates, candidate->bug);
      if (candidate->outcome == MATCH_LINKED)
        json_append_int (bugs, candidate->bug);
      outcome = MAX (outcome, candidate->outcome);
    }
  json_put (result, "bug", json_object_get (json_at (bugs, 0)));
  json_put_string (result, "outcome", match_outcome_name (outcome));
  return g_steal_pointer (&result);
}
