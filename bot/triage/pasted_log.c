#include "bot/triage/pasted_log.h"

#include "bot/match/line_kind.h"
#include "bot/read/mask.h"

#include <string.h>

static gboolean
has_bug (gconstpointer candidate, gconstpointer bug)
{
  return ((const MatchCandidate *)candidate)->bug == *(const BugId *)bug;
}

static int
candidate_compare (gconstpointer a, gconstpointer b)
{
  return (int)(*(MatchCandidate *const *)b)->outcome - (int)(*(MatchCandidate *const *)a)->outcome;
}

/* Moves the links of @of_line into @match. One line's mere candidates would only be noise. */
static void
take_links (Match *match, Match *of_line, guint line_number)
{
  for (guint i = 0; i < of_line->n_linked; i++)
    {
      MatchCandidate *link = of_line->candidates->pdata[i];
      guint rank = 0;
      if (g_ptr_array_find_with_equal_func (match->candidates, &link->bug, has_bug, &rank))
        {
          if (match_candidate (match, rank)->outcome == MATCH_LINKED)
            continue;
          g_ptr_array_remove_index (match->candidates, rank);
        }
      g_ptr_array_add (match->candidates, g_memdup2 (link, sizeof *link));
      *link = (MatchCandidate){ 0 };
      link = match->candidates->pdata[match->candidates->len - 1];
      link->line_number = line_number;
      match->n_linked++;
      match->outcome = MATCH_LINKED;
    }
}

static guint
count_lines (const char *text)
{
  guint count = 1;
  for (; (text = strchr (text, '\n')) != NULL; text++)
    count++;
  return count;
}

Match *
pasted_log_decide (Triage *triage, const MatchQuery *query, GError **error)
{
  g_autoptr (Match) match = triage_decide (triage, query, NULL, error);
  if (match == NULL)
    return NULL;

  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const char *end = query->text + strlen (query->text);
  for (guint number = count_lines (query->text);
       number > 0 && g_hash_table_size (seen) < PASTED_LOG_MAX_LINES; number--)
    {
      const char *newline = memrchr (query->text, '\n', end - query->text);
      const char *start = newline != NULL ? newline + 1 : query->text;
      g_autofree char *line = g_strndup (start, MIN (end - start, MASK_MAX_LINE));
      g_autofree char *masked = mask_line_dup (line, -1);
      end = newline;
      if (line_kind (line, masked) != SIGNATURE_MESSAGE
          || !g_hash_table_add (seen, g_steal_pointer (&masked)))
        continue;
      g_autoptr (Match) of_line =
          triage_decide (triage, &(MatchQuery){ NULL, line, query->job, query->release }, NULL, error);
      if (of_line == NULL)
        return NULL;
      take_links (match, of_line, number);
    }
  g_ptr_array_sort (match->candidates, candidate_compare);
  g_ptr_array_set_size (match->candidates,
                        MIN (match->candidates->len, MAX (match->n_linked, MATCH_MAX_CANDIDATES)));
  return g_steal_pointer (&match);
}
