#include "bot/text/prose.h"

#include "bot/text/prefix.h"
#include "bot/text/words.h"

#include <string.h>

#define MIN_TITLE_WORDS 2
#define MIN_SPAN_SPACES 2 /* a quoted span of fewer words is a name, not output */

/* Programs leave out most of the grammar words that a sentence has. */
#define FLUENT_FILLERS 3
#define FLUENT_SHARE 0.25

/* "[sig-node] Pods should ...": tags, of which one is no plain word, and then a title. */
static gboolean
is_tagged_title (const char *text)
{
  guint tags = 0;
  gboolean has_label = FALSE;
  while (*text == '[')
    {
      gsize length = strcspn (text, "]");
      if (text[length] != ']' || !g_ascii_isalpha (text[1]) || memchr (text, '@', length) != NULL)
        return FALSE;
      has_label |= strcspn (text, "-:") < length;
      tags++;
      text += length + 1;
      text += *text == ' ';
    }
  guint spaces = 0;
  for (const char *c = text; *c != '\0'; c++)
    spaces += *c == ' ';
  return tags > 0 && (has_label || tags > 1 || g_str_has_suffix (text, "]")) && spaces + 1 >= MIN_TITLE_WORDS
         && strstr (text, ": ") == NULL;
}

char *
tagged_test_name (const char *line)
{
  if (strchr (line, '[') == NULL)
    return NULL;
  if (is_tagged_title (line))
    return g_strdup (line);
  const char *quoted = strstr (line, "\"[");
  const char *end = quoted != NULL ? strrchr (quoted, '"') : NULL;
  if (end != quoted)
    {
      g_autofree char *name = g_strndup (quoted + 1, end - quoted - 1);
      return is_tagged_title (name) ? g_steal_pointer (&name) : NULL;
    }
  const char *inside = strstr (line, " [sig-");
  return inside != NULL && is_tagged_title (inside + 1) ? g_strdup (inside + 1) : NULL;
}

static gboolean
is_sentence (const char *normalised)
{
  return g_ascii_isupper (*normalised) && g_str_has_suffix (normalised, ".");
}

/* People put links and `output` in their sentences, so only what stands outside them counts. */
static int
count_machine_marks (const char *normalised)
{
  static const char *const marks[] = { ": ",     "=",          "::", "<id>", "<ip>", "<node>", "<path>",
                                       "<time>", "<duration>", "{",  "(",    "\"",   "/" };
  g_autofree char *text = g_strdup (normalised);
  for (char *url = strstr (text, "://"); url != NULL; url = strstr (url, "://"))
    memset (url, '.', strcspn (url, " \""));

  for (char *open = text, *close;
       is_sentence (text) && (open = strchr (open, '`')) != NULL && (close = strchr (open + 1, '`')) != NULL;
       open = close + 1)
    memset (open, '.', close - open);

  int count = 0;
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    count += strstr (text, marks[i]) != NULL;
  return count;
}

static int
count_human_marks (const char *normalised, const GArray *words)
{
  int personal = 0;
  guint fillers = 0;
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      personal += word->usage & USAGE_PERSONAL && normalised[word->start + word->length] != '/';
      fillers += (word->usage & USAGE_FILLER) != 0;
    }
  gboolean is_fluent = fillers >= FLUENT_FILLERS && fillers >= FLUENT_SHARE * words->len;
  return 2 * personal + is_sentence (normalised) + is_fluent + (fillers >= 3 * FLUENT_FILLERS)
         + g_str_has_prefix (normalised, "- ");
}

gboolean
line_is_prose (const char *line, const char *normalised, const GArray *words)
{
  gsize indent = strspn (line, " \t");
  if (prefix_read (line).length > indent)
    return FALSE;
  if (g_str_has_suffix (normalised, "?") || g_str_has_suffix (normalised, ":"))
    return TRUE;

  gboolean is_labelled_fault = strstr (normalised, ": ") != NULL && words_report_fault (normalised, words);
  int machine =
      count_machine_marks (normalised) + is_labelled_fault + (indent > 1) + g_ascii_islower (*normalised);
  return machine - count_human_marks (normalised, words) < 2;
}

gboolean
text_is_code (const char *normalised)
{
  static const char *const starts[] = { "$ ", "# ", "#[", "#![", "#include", "// ", "/* ", "% ", NULL };
  for (guint i = 0; starts[i] != NULL; i++)
    if (g_str_has_prefix (normalised, starts[i]))
      return TRUE;
  gsize length = strlen (normalised);
  gboolean is_labelled = strcasestr (normalised, "error") != NULL && strstr (normalised, ": ") != NULL;
  return strstr (normalised, "]# ") != NULL || strstr (normalised, "$ ") != NULL
         || (length > 0 && strchr ("{;", normalised[length - 1]) != NULL && !is_labelled);
}

static void
pass_span (const char *start, const char *end, void (*func) (const char *span, gpointer data), gpointer data)
{
  guint spaces = 0;
  for (const char *c = start; c < end; c++)
    spaces += *c == ' ';
  g_autofree char *span = g_strndup (start, end - start);
  if (spaces >= MIN_SPAN_SPACES)
    func (span, data);
}

/* The apostrophe of "can't" closes nothing. */
static const char *
find_closing_mark (const char *text, const char *mark)
{
  const char *found = strstr (text, mark);
  while (found != NULL && *mark == '\'' && g_ascii_isalnum (found[1]))
    found = strstr (found + 1, mark);
  return found;
}

void
prose_find_spans (const char *line, void (*func) (const char *span, gpointer data), gpointer data)
{
  static const struct
  {
    const char *open, *close;
  } marks[] = { { "\"", "\"" }, { "`", "`" }, { " '", "'" }, { "“", "”" }, { "{{", "}}" } };
  gboolean is_unclosed[G_N_ELEMENTS (marks)] = { FALSE }; /* so that no mark is looked for again and again */
  while (*line != '\0')
    {
      guint i = 0;
      while (i < G_N_ELEMENTS (marks)
             && (*line != *marks[i].open || is_unclosed[i] || !g_str_has_prefix (line, marks[i].open)))
        i++;
      if (i == G_N_ELEMENTS (marks))
        {
          line++;
          continue;
        }
      line += strlen (marks[i].open);
      const char *end = find_closing_mark (line, marks[i].close);
      is_unclosed[i] = end == NULL;
      if (end == NULL)
        continue;
      pass_span (line, end, func, data);
      line = end + strlen (marks[i].close);
    }
}
