#include "bot/text/unwrap.h"

#include "bot/text/normalise.h"
#include "bot/text/prefix.h"
#include "bot/text/shape.h"
#include "bot/text/tools.h"

#include <string.h>

#define TEXT_KEYS " message msg s err description summary stdout stderr output log text details "
#define COLUMN_GAP "   "
#define MIN_COLUMN_GAPS 3
#define MIN_ESCAPED 100 /* in a shorter line, an escape is part of a value */
#define MAX_ESCAPE_LEVELS 3
#define MIN_RUN_TOGETHER 120 /* a shorter line with a time in it is more likely one message */

/* Reads the escapes of one level of JSON or Go string, in place. */
static void
unescape (char *text)
{
  char *out = text;
  for (const char *in = text; *in != '\0';)
    if (shape_length (in, "\\u%%%%") > 0)
      {
        gunichar c = 0;
        for (guint i = 2; i < 6; i++)
          c = c * 16 + g_ascii_xdigit_value (in[i]);
        out += g_unichar_to_utf8 (c != 0 && g_unichar_validate (c) ? c : '?', out);
        in += 6;
      }
    else if (in[0] == '\\' && in[1] != '\0' && strchr ("nrt\"\\", in[1]) != NULL)
      {
        *out++ = in[1] == 'n' ? '\n' : in[1] == 'r' || in[1] == 't' ? ' ' : in[1];
        in += 2;
      }
    else
      *out++ = *in++;
  *out = '\0';
}

/* A backslash in a Windows path is no escape. */
static gboolean
is_escaped (const char *text, gboolean is_quoted)
{
  if (strchr (text, '\\') == NULL
      || (!is_quoted && (strlen (text) < MIN_ESCAPED || tools_shows_string (text))))
    return FALSE;
  for (const char *colon = strstr (text, ":\\"); colon != NULL; colon = strstr (colon + 1, ":\\"))
    if (colon > text && g_ascii_isupper (colon[-1]) && (colon == text + 1 || !g_ascii_isalpha (colon[-2])))
      return FALSE;
  return TRUE;
}

/* The value of `message: 'text'` or `"message": "text",`, cut out in place; else NULL. */
static char *
text_value (char *line)
{
  char *key = line + strspn (line, " \t-{[\"");
  gsize length = strcspn (key, "\": ");
  char *value = key + length + (key[length] == '"');
  if (*value != ':' || !g_ascii_islower (*key) || !shape_is_one_of (key, length, TEXT_KEYS))
    return NULL;
  value += 1 + strspn (value + 1, " ");
  if (*value != '"' && *value != '\'')
    return value;

  char *close = strrchr (value + 1, *value);
  /* The last member of an object that is itself in quotes ends with "}". */
  if (close != NULL && close - value > 2 && g_str_has_prefix (close - 2, "\"}\""))
    close -= 2;
  if (close != NULL && close[1 + strspn (close + 1, " ,}]\"")] == '\0')
    *close = '\0';
  return value + 1;
}

static gboolean
starts_log_line (const char *text)
{
  gsize time = shape_time (text);
  if (time <= strlen ("9999-99-99") && *text != '[')
    return FALSE;
  Prefix prefix = prefix_read (text);
  return prefix.length > 0 && memchr (text + time, ']', prefix.length - MIN (time, prefix.length)) != NULL;
}

/* Breaks @text, in place, before each log prefix and shell prompt in its middle, and between the members
 * of a JSON object. */
static void
part_lines (char *text)
{
  for (char *c = text + prefix_read (text).length; *c != '\0'; c++)
    if (*c == ' '
        && (starts_log_line (c + 1) || g_str_has_prefix (c, " $ ") || g_str_has_prefix (c, " ### ")))
      {
        *c = '\n';
        c += prefix_read (c + 1).length;
      }
    else if (*c == '\n')
      c += prefix_read (c + 1).length;
    else if (*c == ',' && c > text && strchr ("\"}]", c[-1]) != NULL && c[1] == '"'
             && g_str_has_prefix (c + 2 + strcspn (c + 2, "\" "), "\":"))
      *c = '\n';
}

/* The last cell of a table's row, if that is a sentence, as `oc get` prints a status. Otherwise @line. */
static char *
last_cell (char *line)
{
  guint gaps = 0;
  char *cell = line + strspn (line, " ");
  for (char *gap = strstr (cell, COLUMN_GAP); gap != NULL; gap = strstr (cell, COLUMN_GAP), gaps++)
    cell = gap + strspn (gap, " ");
  const char *space = strchr (cell, ' ');
  gboolean is_sentence = g_ascii_isalpha (*cell) && space != NULL && strchr (space + 1, ' ') != NULL;
  return gaps >= MIN_COLUMN_GAPS && is_sentence && prefix_read (line).length == strspn (line, " ") ? cell
                                                                                                   : line;
}

/* Taken apart, a wrapper's line of JSON would no longer be known. */
static gboolean
is_scaffolding (const char *line)
{
  char clean[MAX_LINE_READ + 1];
  if (strstr (line, "\":") == NULL)
    return FALSE;
  clean_line (line, -1, clean);
  ToolLine known;
  return tools_recognise (clean + prefix_read (clean).length, &known) && known.kind == LINE_SCAFFOLD;
}

void
unwrap_line (const char *line, gboolean is_marked, UnwrapFunc func, gpointer data)
{
  g_autofree char *copy = g_strdup (line);
  tools_unwrap_event (copy);
  if (is_scaffolding (copy))
    {
      func (copy, is_marked, data);
      return;
    }

  char *value = text_value (copy);
  char *text = value != NULL ? value : copy;
  for (guint level = 0; level < MAX_ESCAPE_LEVELS && is_escaped (text, value != NULL && value[-1] == '"');
       level++)
    unescape (text);
  if (strlen (text) >= MIN_RUN_TOGETHER)
    part_lines (text);

  for (char *piece = strsep (&text, "\n"); piece != NULL; piece = strsep (&text, "\n"))
    {
      char *inner = text_value (g_strchomp (piece));
      inner = inner != NULL ? inner : last_cell (piece);
      if (*inner != '\0')
        func (inner, is_marked || value != NULL || inner != piece, data);
    }
}
