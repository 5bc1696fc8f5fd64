#include "bot/text/shape.h"

#include <string.h>

#define MAX_SOURCE_PATH 300

gsize
shape_length_any (const char *text, const char *const *shapes)
{
  gsize length = 0;
  for (; length == 0 && *shapes != NULL; shapes++)
    length = shape_symbol_length (text, **shapes) > 0 ? shape_length (text, *shapes) : 0;
  return length;
}

static gboolean
is_listed_word (const char *listed, const char *word, gsize length)
{
  gsize same = 0;
  while (same < length && listed[same] != '\0' && listed[same] == shape_lower (word[same]))
    same++;
  return same == length && listed[length] == ' ';
}

gboolean
shape_is_one_of (const char *word, gsize length, const char *words)
{
  if (length == 0 || *word == '\0')
    return FALSE;
  char first = shape_lower (*word);
  for (const char *listed = words; (listed = strchr (listed + 1, first)) != NULL;)
    if (listed[-1] == ' ' && is_listed_word (listed, word, length))
      return TRUE;
  return FALSE;
}

static gsize
clock_length (const char *text)
{
  static const char *const fractions[] = { ".*", ",999", NULL };
  static const char *const zones[] = { "Z",      "+99:99", "-99:99", "+9999", " +9999 UTC",
                                       " +9999", " -9999", " UTC",   " GMT",  NULL };
  gsize length = shape_length (text, "99:99:99");
  if (length == 0 || shape_length (text + length, ":%") > 0 || g_ascii_isdigit (text[length]))
    return 0;
  length += shape_length_any (text + length, fractions);
  /* Most times have no zone, and a space and their message after them. */
  char next = text[length + (text[length] == ' ')];
  if (next == 'Z' || next == '+' || next == '-' || next == 'U' || next == 'G')
    length += shape_length_any (text + length, zones);
  return length + shape_length (text + length, " m=+*.*");
}

static gboolean
is_month (const char *text)
{
  return shape_is_one_of (text, 3, " jan feb mar apr may jun jul aug sep oct nov dec ");
}

/* Dates that are only told from other text by the time of day after them. */
static gsize
short_date_length (const char *text)
{
  static const char *const weekdays[] = { "@@@, ", "@@@ ", NULL };
  if (shape_length (text, "99-99 ") > 0 || (shape_length (text, "@9999 ") > 0 && strchr ("IWEF", *text)))
    return strlen ("99-99");

  gsize length = g_ascii_isupper (*text) ? shape_length_any (text, weekdays) : 0;
  if (length > 0 && !shape_is_one_of (text, 3, " mon tue wed thu fri sat sun "))
    length = 0;
  gsize date = shape_length (text + length, "@@@_*");
  if (date > 0 && is_month (text + length))
    return length + date;
  date = shape_length (text + length, "99 @@@ 9999");
  return date > 0 && is_month (text + length + 3) ? length + date : 0;
}

gsize
shape_time (const char *text)
{
  static const char *const dates[] = { "9999-99-99", "9999/99/99", "99/99/9999", "99/99/99", NULL };
  if (!g_ascii_isdigit (*text) && !g_ascii_isupper (*text))
    return 0;

  gboolean may_be_full = shape_length (text, "9999") > 0 || shape_length (text, "99/") > 0;
  gsize full = may_be_full ? shape_length_any (text, dates) : 0;
  gsize date = full > 0 ? full : short_date_length (text);
  if (date == 0)
    return clock_length (text);
  gsize clock = text[date] == 'T' || text[date] == ' ' ? clock_length (text + date + 1) : 0;
  return clock > 0 ? date + 1 + clock : full;
}

gsize
shape_duration (const char *text)
{
  static const char *const numbers[] = { "*.*", "*", NULL };
  static const char *const units[] = { "ms", "us", "µs", "ns", "s", "m", "h", "d", NULL };
  gsize length = 0;
  while (g_ascii_isdigit (text[length]))
    {
      gsize number = shape_length_any (text + length, numbers);
      gsize unit = shape_length_any (text + length + number, units);
      if (unit == 0)
        return 0;
      length += number + unit;
    }
  return g_ascii_isalpha (text[length]) ? 0 : length;
}

static gsize
hex_groups_length (const char *text)
{
  gsize length = 0;
  guint colons = 0, digits = 0, group = 0;
  gboolean compressed = FALSE;
  for (; text[length] == ':' || g_ascii_isxdigit (text[length]); length++)
    {
      group = text[length] == ':' ? 0 : group + 1;
      colons += text[length] == ':';
      digits += g_ascii_isdigit (text[length]);
      compressed |= text[length] == ':' && text[length + 1] == ':';
      if (group > 4 || colons > 9)
        return 0;
    }
  if (digits == 0 || g_ascii_isalpha (text[length]) || (colons < 5 && !compressed))
    return 0;
  return text[length - 1] == ':' && text[length - 2] != ':' ? length - 1 : length;
}

gsize
shape_address (const char *text)
{
  gsize length = shape_length (text, "*.*.*.*");
  return length > 0 ? length : hex_groups_length (text);
}

gsize
shape_version (const char *text)
{
  gsize start = *text == 'v';
  gsize length = shape_length (text + start, "*.*.*");
  if (length == 0)
    return 0;
  for (length += start; text[length] != '\0' && strchr (".-+", text[length]) != NULL;)
    {
      if (!g_ascii_isalnum (text[length + 1]))
        break;
      for (length++; g_ascii_isalnum (text[length]);)
        length++;
    }
  return length;
}

gboolean
shape_is_source_file (const char *text, gsize length)
{
  const char *dot = memrchr (text, '.', length);
  return dot != NULL
         && shape_is_one_of (dot + 1, text + length - dot - 1,
                             " go c h rc cc cpp cxx hh hpp rs py java js jsx mjs cjs ts tsx rb m mm kt cs php"
                             " scala groovy swift sh lua ex exs erl pl pm dart zig ");
}

static gboolean
is_in_path (char c)
{
  return (guchar)c > ' ' && c != ':' && c != '[' && c != '(' && c != '"' && c != '\'';
}

gsize
shape_source_line (const char *text)
{
  gsize path = 0;
  while (path < MAX_SOURCE_PATH && is_in_path (text[path]))
    path++;
  gsize line = shape_length (text + path, ":*");
  if (line == 0 || !shape_is_source_file (text, path))
    return 0;
  return path + line + shape_length (text + path + line, ":*");
}
