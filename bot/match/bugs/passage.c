#include "bot/match/bugs/passage.h"

#include "bot/match/bugs/search_links.h"
#include "bot/text/test_name.h"

static Passage *
passage_new (BugId bug, const BugComment *comment, BugLineFilter filter, gpointer data)
{
  Passage *passage = g_new (Passage, 1);
  g_autofree char *text = g_strdup (comment->text);
  *passage = (Passage){ bug, comment->number, .searches = search_links_take (text, bug, comment) };
  passage->lines = lines_of_comment (text);
  for (guint i = 0; filter != NULL && i < passage->lines->len; i++)
    if (line_can_be_evidence (line_at (passage->lines, i)) && filter (bug, line_at (passage->lines, i), data))
      line_discount (line_at (passage->lines, i));
  passage->faults = faults_find (passage->lines);
  return passage;
}

void
passages_read (const Bug *bug, gint64 now, BugLineFilter filter, gpointer data, GPtrArray *passages)
{
  BugComment summary = { IN_SUMMARY, .created = bug->created, .text = bug->summary };
  g_ptr_array_add (passages, passage_new (bug->id, &summary, filter, data));
  for (guint i = 0; i < bug->comments->len; i++)
    {
      const BugComment *comment = bug->comments->pdata[i];
      if (!comment->by_bot && (now == 0 || comment->created <= now))
        g_ptr_array_add (passages, passage_new (bug->id, comment, filter, data));
    }
}

void
passage_free (Passage *passage)
{
  g_ptr_array_unref (passage->faults);
  g_ptr_array_unref (passage->lines);
  g_ptr_array_unref (passage->searches);
  g_free (passage);
}

const Line *
passage_find_test (const Passage *passage, const char *test)
{
  for (guint i = 0; i < passage->lines->len; i++)
    {
      const Line *line = line_at (passage->lines, i);
      gboolean may_name = line->kind == LINE_PROSE || line_can_be_evidence (line)
                          || (line->kind == LINE_FRAME && line->traits & TRAIT_INTRODUCES);
      if (line->kind == LINE_TEST
              ? line->traits & TRAIT_FAILS
                    && (test_names_equal (line->name, test) || test_is_parent (line->name, test))
              : may_name && text_names_test (line->message, test))
        return line;
    }
  return NULL;
}
