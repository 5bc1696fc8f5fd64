#include "bot/text/unwrap.h"

#include "bot/text/normalise.h"
#include "bot/text/prefix.h"
#include "bot/text/tools.h"

#include <string.h>

/* Mail and trackers wrap between these widths. */
#define MIN_WRAP_WIDTH 60
#define MAX_WRAP_WIDTH 100

typedef struct
{
  GPtrArray *lines; /* the paragraph so far, borrowed */
  gboolean is_fenced;
  UnwrapFunc func;
  gpointer data;
} Paragraph;

static gsize
indent_of (const char *line)
{
  return strspn (line, " \t");
}

static gboolean
is_tool_line (const char *line)
{
  char clean[MAX_LINE_READ + 1];
  clean_line (line + indent_of (line), -1, clean);
  return tools_recognise (clean, &(ToolLine){ 0 });
}

/* A tool's own lines are short, and only the messages in them get wrapped. */
static gboolean
is_whole_line (const char *line)
{
  char clean[MAX_LINE_READ + 1];
  clean_line (line + indent_of (line), -1, clean);
  ToolLine known;
  return tools_recognise (clean, &known) && known.kind != LINE_MESSAGE;
}

/* Where the value of YAML's "key: value" starts, or NULL. */
static const char *
yaml_value (const char *line)
{
  const char *key = line + strspn (line, " \t-");
  gsize length = 0;
  while (g_ascii_isalnum (key[length]) || key[length] == '_')
    length++;
  return g_ascii_islower (*key) && key[length] == ':' && key[length + 1] == ' ' ? key + length + 2 : NULL;
}

/* How many lines from @first on make one folded YAML value. A literal block, "|", keeps its lines. */
static guint
folded_count (GPtrArray *lines, guint first)
{
  const char *line = lines->pdata[first];
  const char *value = yaml_value (line);
  if (value == NULL || *value == '|' || *value == '{' || is_tool_line (line)
      || (*value != '>' && strchr (value, ' ') == NULL))
    return 1;
  guint next = first + 1;
  while (next < lines->len && indent_of (lines->pdata[next]) > strspn (line, " \t-"))
    next++;
  return next - first;
}

/* The width at which the paragraph may have been wrapped, or 0. A lone long word, a URL say, cannot be. */
static gsize
wrap_width (GPtrArray *lines)
{
  gsize width = 0;
  for (guint i = 0; i < lines->len; i++)
    {
      const char *line = lines->pdata[i];
      if (strchr (line + indent_of (line), ' ') != NULL)
        width = MAX (width, strlen (line));
    }
  return width >= MIN_WRAP_WIDTH && width <= MAX_WRAP_WIDTH ? width : 0;
}

/* Whether @next is the rest of @line: its first word would not have fitted, and it starts nothing new. */
static gboolean
continues (const char *line, const char *next, gsize width)
{
  const char *start = next + indent_of (next);
  gsize word = strcspn (start, " ");
  gsize length = strlen (line);
  if (length + 1 + word <= width || is_whole_line (line) || is_tool_line (start)
      || indent_of (next) != indent_of (line) || strchr (";{}.)", line[length - 1]))
    return FALSE;
  gboolean starts_alike = strncmp (line + indent_of (line), start, word + 1) == 0;
  gboolean is_labelled = g_str_has_prefix (start, "error: ") || g_str_has_prefix (start, "note: ")
                         || g_str_has_prefix (start, "warning: ");
  gboolean is_call = memchr (start, '(', word) != NULL && memchr (start, '.', strcspn (start, "( ")) != NULL;
  /* A number may go on from a tool's message, unless it counts the items of a list. */
  gboolean is_numbered =
      g_ascii_isdigit (*start) && (!is_tool_line (line) || strchr (":.)", start[word - 1]) != NULL);
  return !starts_alike && !is_call && !is_labelled && !is_numbered && strchr ("#-*=.", *start) == NULL
         && prefix_read (start).length == 0 && (indent_of (line) == 0 || yaml_value (start) == NULL);
}

static guint
wrapped_count (GPtrArray *lines, guint first, gsize width)
{
  guint next = first + 1;
  while (width > 0 && next < lines->len && continues (lines->pdata[next - 1], lines->pdata[next], width))
    next++;
  return next - first;
}

static char *
join_lines (GPtrArray *lines, guint first, guint count)
{
  GString *joined = g_string_new (lines->pdata[first]);
  if (count > 1 && (g_str_has_suffix (joined->str, ": >") || g_str_has_suffix (joined->str, ": >-")))
    g_string_truncate (joined, strrchr (joined->str, ' ') - joined->str);
  for (guint i = first + 1; i < first + count; i++)
    {
      const char *line = lines->pdata[i];
      line += indent_of (line);
      /* A double-quoted YAML value breaks as "text\" and "\ more". */
      if (g_str_has_suffix (joined->str, "\\"))
        g_string_append (g_string_truncate (joined, joined->len - 1), line + g_str_has_prefix (line, "\\ "));
      else
        g_string_append (g_string_append_c (joined, ' '), line);
    }
  return g_string_free (joined, FALSE);
}

static void
paragraph_flush (Paragraph *paragraph)
{
  GPtrArray *lines = paragraph->lines;
  gsize width = paragraph->is_fenced ? 0 : wrap_width (lines);
  for (guint i = 0, count; i < lines->len; i += count)
    {
      count = folded_count (lines, i);
      count = count > 1 ? count : wrapped_count (lines, i, width);
      g_autofree char *joined = join_lines (lines, i, count);
      unwrap_line (joined, paragraph->is_fenced, paragraph->func, paragraph->data);
    }
  g_ptr_array_set_size (lines, 0);
  paragraph->func ("", FALSE, paragraph->data);
}

/* The first fence of Markdown or Jira in @line, with the language that it names; or NULL. */
static char *
find_fence (char *line, gsize *out_length)
{
  static const char *const macros[] = { "{code", "{noformat" };
  for (char *c = strpbrk (line, "`~{"); c != NULL; c = strpbrk (c + 1, "`~{"))
    {
      if (g_str_has_prefix (c, "```") || (c == line && g_str_has_prefix (c, "~~~") && c[3] != '~'))
        {
          gsize marks = strspn (c, "`~");
          const char *language = c + marks + indent_of (c + marks);
          *out_length = c == line && strpbrk (language, " `") == NULL ? strlen (c) : marks;
          return c;
        }
      for (guint i = 0; i < G_N_ELEMENTS (macros); i++)
        if (g_str_has_prefix (c, macros[i]) && strchr (":}", c[strlen (macros[i])]) != NULL)
          {
            *out_length = strcspn (c, "}");
            *out_length += c[*out_length] == '}';
            return c;
          }
    }
  return NULL;
}

/* Of the last line that was not blank. */
typedef struct
{
  guint depth;
  gboolean is_indented;
} Quoting;

static char *
skip_quote_marks (char *line, Quoting *last)
{
  /* Further in, or in the margin of indented source, it is a tool's mark on the line that failed. */
  guint depth = 0;
  for (; (*line == '>' || g_str_has_prefix (line, " >"))
         && !(depth == last->depth && last->is_indented && g_str_has_prefix (line, ">   "));
       depth++)
    {
      line += indent_of (line) + 1;
      line += *line == ' ';
    }
  if (line[strspn (line, " \t\r")] != '\0')
    *last = (Quoting){ depth, g_str_has_prefix (line, "    ") };
  return g_str_has_prefix (line, "{quote}") ? line + strlen ("{quote}") : line;
}

static void
paragraph_add (Paragraph *paragraph, char *line)
{
  g_strchomp (line);
  if (g_str_has_suffix (line, "{quote}"))
    line[strlen (line) - strlen ("{quote}")] = '\0';
  if (line[indent_of (line)] != '\0')
    g_ptr_array_add (paragraph->lines, line);
  else
    paragraph_flush (paragraph);
}

void
unwrap_comment (const char *text, UnwrapFunc func, gpointer data)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new ();
  Paragraph paragraph = { .lines = lines, .func = func, .data = data };
  /* Text that was copied from a web page has no-break spaces. */
  g_autoptr (GString) copy = g_string_new (text);
  g_string_replace (copy, "\u00a0", " ", 0);
  char *rest = copy->str;
  Quoting quoting = { 0 };
  for (char *line = strsep (&rest, "\n"); line != NULL; line = strsep (&rest, "\n"))
    {
      line = skip_quote_marks (line, &quoting);
      gsize length = 0;
      for (char *fence; (fence = find_fence (line, &length)) != NULL; line = fence + length)
        {
          *fence = '\0';
          paragraph_add (&paragraph, line);
          paragraph_flush (&paragraph);
          paragraph.is_fenced = !paragraph.is_fenced;
        }
      paragraph_add (&paragraph, line);
    }
  paragraph_flush (&paragraph);
}
