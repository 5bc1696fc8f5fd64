#include "bot/impact/workarounds.h"

#include "bot/util/text.h"

#define MAX_WORKAROUNDS 2
#define MAX_CHARACTERS 300

/* From the first of @lines to the end of its paragraph. */
static char *
read_paragraph (GStrv lines)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (; *lines != NULL && **lines != '>'; lines++)
    if (**lines != '\0' && !g_str_has_prefix (*lines, "```"))
      g_string_append_printf (text, " %s", *lines);
    else if (!g_str_has_suffix (text->str, ":"))
      break;
  g_autofree char *line = text_one_line (text->str);
  return text_shorten (line, MAX_CHARACTERS);
}

static char *
find_in_comment (const char *comment, const GRegex *pattern)
{
  g_auto (GStrv) lines = g_strsplit (comment, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    g_strstrip (*line);
  for (GStrv line = lines; *line != NULL; line++)
    if (**line != '>' && !g_str_has_suffix (*line, "?") && g_regex_match (pattern, *line, 0, NULL))
      return read_paragraph (line);
  return NULL;
}

static void
workaround_clear (gpointer workaround)
{
  g_free (((Workaround *)workaround)->text);
}

GArray *
workarounds_find (const Bug *bug, const GRegex *pattern)
{
  GArray *workarounds = g_array_new (FALSE, FALSE, sizeof (Workaround));
  g_array_set_clear_func (workarounds, workaround_clear);
  for (guint i = bug->comments->len; i-- > 0 && workarounds->len < MAX_WORKAROUNDS;)
    {
      const BugComment *comment = bug->comments->pdata[i];
      char *text = comment->by_bot ? NULL : find_in_comment (comment->text, pattern);
      if (text != NULL)
        g_array_append_vals (workarounds, &(Workaround){ text, comment->number }, 1);
    }
  return workarounds;
}
