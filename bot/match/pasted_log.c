#include "bot/match/pasted_log.h"

#include "bot/text/normalise.h"
#include "bot/text/outline.h"

#include <string.h>

static gboolean
has_bug (gconstpointer candidate, gconstpointer bug)
{
  return ((const MatchCandidate *)candidate)->bug == *(const BugId *)bug;
}

static int
candidate_compare (gconstpointer a, gconstpointer b)
{
  return ((*(MatchCandidate *const *)b)->outcome == MATCH_LINKED)
         - ((*(MatchCandidate *const *)a)->outcome == MATCH_LINKED);
}

/* Moves the links of @of_part into @match. One part's mere candidates would only be noise. */
static void
take_links (Match *match, Match *of_part, guint first_line)
{
  for (guint i = 0; i < of_part->n_linked; i++)
    {
      MatchCandidate *link = of_part->candidates->pdata[i];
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
      link->line_number += first_line - (link->line_number > 0);
      match->n_linked++;
      match->outcome = MATCH_LINKED;
    }
}

static void
note_block (const Span *span, gpointer data)
{
  if (span->test == NULL)
    g_array_append_vals (data, span, 1);
}

/* Decides the lines of @span as a text of their own. @starts has the offset of each line. */
static gboolean
decide_span (Triage *triage, const MatchQuery *query, GArray *starts, const Span *span, Match *match,
             GError **error)
{
  gsize start = g_array_index (starts, gsize, span->first - 1),
        end = g_array_index (starts, gsize, span->last);
  g_autofree char *text = g_strndup (query->text + start, end - start);
  MatchQuery part = { span->test, text, query->job, query->release, TRUE, span->test == NULL };
  g_autoptr (Match) found = triage_decide (triage, &part, NULL, error);
  if (found != NULL)
    take_links (match, found, span->first);
  return found != NULL;
}

Match *
pasted_log_decide (Triage *triage, const MatchQuery *query, GError **error)
{
  g_autoptr (Match) match = triage_decide (triage, query, NULL, error);
  if (match == NULL)
    return NULL;

  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gsize));
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_autoptr (Outline) outline = outline_new (note_block, spans);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free);
  LineContext context = { 0 };
  for (LineWalk walk = { .rest = query->text }; line_walk_next (&walk); g_ptr_array_set_size (lines, 0))
    {
      g_array_append_vals (starts, &(gsize){ walk.line - query->text }, 1);
      g_autofree char *line = g_strndup (walk.line, MIN (walk.length, 2 * MAX_LINE_READ));
      tools_unwrap_event (line);
      line_read (&context, line, walk.number, ORIGIN_MACHINE, lines);
      for (guint i = 0; i < lines->len; i++)
        outline_add (outline, line_at (lines, i), FALSE);
    }
  g_array_append_vals (starts, &(gsize){ strlen (query->text) }, 1);
  const GArray *tests = outline_finish (outline);
  g_array_append_vals (spans, tests->data, tests->len);

  g_autoptr (GHashTable) seen = hash_set_new ();
  for (guint i = 0; i < spans->len; i++)
    {
      const Span *span = &g_array_index (spans, Span, i);
      const char *first = query->text + g_array_index (starts, gsize, span->first - 1);
      g_autofree char *normalised = normalise_line_dup (first, strcspn (first, "\n"));
      gboolean is_repeat = span->first == span->last && !hash_set_add (seen, digest_line (normalised));
      if (!is_repeat && !decide_span (triage, query, starts, span, match, error))
        return NULL;
    }
  g_ptr_array_sort (match->candidates, candidate_compare);
  g_ptr_array_set_size (match->candidates,
                        MIN (match->candidates->len, MAX (match->n_linked, MATCH_MAX_CANDIDATES)));
  return g_steal_pointer (&match);
}
