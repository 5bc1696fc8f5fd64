#include "bot/text/prefix.h"

#include "bot/text/shape.h"

#include <string.h>

#define ERROR_LEVELS " error erro err fatal fata critical crit severe panic "
#define LEVELS ERROR_LEVELS "warning warn info notice debug debu trace "
#define ACTIONS_TIME "9999-99-99T99:99:99.9999999Z"
#define MAX_STEP_NAME 160

/* Each reader gives the length of one kind of prefix at @text, or 0. */
typedef gsize (*PrefixReader) (const char *text, gboolean *is_error);

static gsize
read_level_word (const char *text, gboolean *is_error)
{
  gsize length = 0;
  while (g_ascii_isalpha (text[length]))
    length++;
  if (!shape_is_one_of (text, length, LEVELS))
    return 0;
  *is_error = shape_is_one_of (text, length, ERROR_LEVELS);
  return length;
}

static gboolean
ends_in_capital (const char *word)
{
  gsize length = 0;
  while (g_ascii_isalpha (word[length]))
    length++;
  return length > 0 && g_ascii_isupper (word[length - 1]);
}

/* [error], "ERROR:", INFO[0012], level=error. A bare "error:" is part of the message. */
static gsize
read_level (const char *text, gboolean *is_error)
{
  /* GitHub Actions shows a line that starts with [ERROR] or ##[error] in this way. */
  if (shape_starts_with (text, "Error:  ") && !shape_starts_with (text, "Error:      "))
    {
      *is_error = TRUE;
      return strlen ("Error:");
    }
  if (shape_starts_with (text, "##["))
    {
      gsize level = read_level (text + 2, is_error);
      return level > 0 ? level + 2 : 0;
    }

  gsize open = shape_starts_with (text, "level=") ? strlen ("level=") : *text == '[';
  gsize length = open > 0 || ends_in_capital (text) ? read_level_word (text + open, is_error) : 0;
  if (length == 0)
    return 0;
  length += open;
  if (*text == '[')
    {
      length += strspn (text + length, " ");
      return text[length] == ']' ? length + 1 : 0;
    }
  return strchr (" \t:[", text[length]) != NULL ? length + shape_length (text + length, "[*]") : 0;
}

/* "host unit[12]:" and "host kernel:", after a time. */
static gsize
unit_length (const char *text)
{
  gsize host = strcspn (text, " :[\"=");
  if (host == 0 || text[host] != ' ')
    return shape_length (text + host, "[*:") > 0 ? host + strcspn (text + host, " ") : 0;
  const char *unit = text + host + 1;
  if (shape_starts_with (unit, "kernel:"))
    return host + strlen (" kernel:");
  gsize name = strcspn (unit, " [");
  gsize process = shape_length (unit + name, "[*]:");
  return name > 0 && process > 0 ? host + 1 + name + process : 0;
}

/* "  1988 kubelet.go:190]", after klog's time. */
static gsize
klog_rest_length (const char *text)
{
  gsize length = shape_length (text, "_*_");
  length += length == 0 ? shape_length (text, "_") : 0;
  gsize place = shape_source_line (text + length);
  return place > 0 && text[length + place] == ']' ? length + place + 1 : 0;
}

static gsize
read_time (const char *text, gboolean *is_error)
{
  static const char *const openings[] = { "[task ", "[", "time=\"", NULL };
  gsize open = 0;
  for (guint i = 0; open == 0 && openings[i] != NULL; i++)
    open = shape_starts_with (text, openings[i]) ? strlen (openings[i]) : 0;
  gsize length = shape_time (text + open);
  if (length == 0)
    return 0;
  length += open;
  if (open > 0)
    return text[length] == ']' || text[length] == '"' ? length + 1 : 0;

  *is_error = shape_length (text, "E9") > 0 || shape_length (text, "F9") > 0;
  gsize rest = klog_rest_length (text + length);
  if (rest == 0 && text[length] == ' ')
    rest = 1 + unit_length (text + length + 1);
  return length + rest;
}

/* "238090:", "journal.log:12:" and "nodes/a/journal-12-", when a time follows. */
static gsize
read_grep (const char *text, G_GNUC_UNUSED gboolean *is_error)
{
  for (gsize i = 0; text[i] != '\0' && text[i] != ' ' && text[i] != '\t'; i++)
    {
      gboolean ends_place = i > 0 && (text[i] == ':' || (text[i] == '-' && g_ascii_isdigit (text[i - 1])));
      if (ends_place && shape_time (text + i + 1) > strlen ("99:99:99"))
        return i + 1;
    }
  return 0;
}

/* "E/Tag( 1288):" leaves the tag, which other forms of the same log print too. */
static gsize
read_logcat (const char *text, gboolean *is_error)
{
  if (shape_length (text, "@/@") == 0 || strchr ("VDIWEF", *text) == NULL || !g_ascii_isupper (text[2]))
    return 0;
  *is_error = *text == 'E' || *text == 'F';
  return 2;
}

/* Ginkgo's "fail [util.go:798]:", and "main.c:3:1:" from compilers and Go's tests. */
static gsize
read_position (const char *text, gboolean *is_error)
{
  *is_error = shape_starts_with (text, "fail [");
  gsize open = *is_error ? strlen ("fail [") : 0;
  gsize length = shape_source_line (text + open);
  if (length == 0)
    return 0;
  length += open;
  gsize close = shape_length (text + length, open > 0 ? "]:" : ": ");
  if (close == 0 && g_str_equal (text + length, ":"))
    return length + 1;
  return close > 0 ? length + close + shape_length (text + length + close, "*:* ") : 0;
}

/* "job step 2021-12-01T13:01:04.3785538Z" from GitHub's client, and "#12 3.456" from BuildKit. */
static gsize
read_step (const char *text, G_GNUC_UNUSED gboolean *is_error)
{
  if (*text == '#')
    return shape_length (text, "#* *.* ");
  const char *zone = memchr (text, 'Z', strnlen (text, MAX_STEP_NAME));
  const char *time = zone != NULL ? zone + 1 - MIN ((gsize)(zone + 1 - text), strlen (ACTIONS_TIME)) : text;
  return time > text && time[-1] == ' ' && shape_length (time, ACTIONS_TIME) > 0 ? time - text : 0;
}

static gsize
blanks_length (const char *text)
{
  gsize length = 0;
  while (text[length] == ' ' || text[length] == '\t')
    length++;
  return length;
}

/* After a collector's stamp, a dash is the line's own, as in a diff. */
static gboolean
is_collected (const char *time)
{
  gsize length = MAX (strcspn (time, " "), 1);
  return time[length - 1] == 'Z'
         && (blanks_length (time + length) > 1 || shape_length (time, ACTIONS_TIME) > 0);
}

static gsize
separator_length (const char *text, gboolean after_stamp)
{
  gsize length = blanks_length (text);
  if (after_stamp && text[length] == '-')
    return length;
  while ((text[length] == ':' || text[length] == '|' || text[length] == '-')
         && strchr (" \t", text[length + 1]) != NULL)
    length += 1 + blanks_length (text + length + 1);
  return length;
}

Prefix
prefix_read (const char *line)
{
  static const PrefixReader readers[] = { read_time,     read_level, read_logcat,
                                          read_position, read_grep,  read_step };
  gsize indent = blanks_length (line);
  Prefix prefix = { .length = indent, .stamp = indent, .position = G_MAXSIZE };
  for (guint i = 0; i < G_N_ELEMENTS (readers);)
    {
      gboolean is_error = FALSE;
      gsize start = prefix.length, length = readers[i](line + start, &is_error);
      if (length == 0)
        {
          i++;
          continue;
        }
      gboolean is_stamp = readers[i] == read_time && is_collected (line + start);
      prefix.length += length + separator_length (line + start + length, is_stamp);
      prefix.is_error |= is_error;
      if (readers[i] == read_time
          && (shape_length (line + start, "I9") > 0 || shape_length (line + start, "W9") > 0))
        prefix.is_minor = TRUE;
      if (readers[i] == read_level || readers[i] == read_logcat)
        prefix.is_minor = !is_error;
      else if (readers[i] == read_position)
        prefix.position = MIN (prefix.position, start);
      else if (prefix.stamp == start)
        prefix.stamp = prefix.length;
      i = 0;
    }
  prefix.position = MIN (prefix.position, prefix.length);
  return prefix;
}
