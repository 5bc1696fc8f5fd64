/* The input is a bug's description, and then the failure that is matched against that bug. */
#include "tests/unit/tracker.h"

#define MATCHED_EVERY 64 /* a store costs far more than reading a comment */

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid (size > 0 ? (const char *)data : "", size);
  g_autoptr (GPtrArray) lines = lines_of_comment (text);
  g_ptr_array_unref (faults_find (lines));
  for (guint i = 0; i < lines->len; i++)
    {
      const Line *line = line_at (lines, i);
      g_assert (strchr (line->text, '\n') == NULL);
      g_assert (g_utf8_validate (line->text, -1, NULL) && g_utf8_validate (line->printed, -1, NULL));
    }
  if (size % MATCHED_EVERY != 0)
    return 0;

  g_autoptr (TestTracker) tracker = tracker_new (&(Report){ 1, "A bug", text }, 1, NULL, NULL);
  g_autoptr (Match) match =
      tracker_match (tracker, &(MatchQuery){ .text = text, .job = "e2e", .lists_faint = TRUE });
  g_assert ((match->outcome == MATCH_LINKED) == (match->n_linked > 0));
  const MatchCandidate *first = match_candidate (match, 0);
  g_assert (first == NULL || (first->confidence >= 0 && first->confidence <= 1 && first->line != NULL));
  return 0;
}
