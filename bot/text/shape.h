/* Recognisers for the values in log lines. Each gives the length of the value that starts at @text, or 0.
 * @text ends with a NUL. They are written by hand because every line of every log passes here. */
#pragma once

#include <glib.h>
#include <string.h>

G_ALWAYS_INLINE static inline gsize
shape_symbol_length (const char *text, char symbol)
{
  gsize length = 0;
  switch (symbol)
    {
    case '9':
      return g_ascii_isdigit (*text);
    case '%':
      return g_ascii_isxdigit (*text);
    case '@':
      return g_ascii_isalpha (*text);
    case '*':
      while (g_ascii_isdigit (text[length]))
        length++;
      return length;
    case '_':
      while (text[length] == ' ')
        length++;
      return length;
    default:
      return *text == symbol;
    }
}

/* In @shape, 9 is a digit, % a hex digit, @ a letter, * one or more digits, _ one or more spaces, and any
 * other character itself. Inline and unrolled, so that a literal shape compiles to plain tests. */
G_ALWAYS_INLINE static inline gsize
shape_length (const char *text, const char *shape)
{
  gsize length = 0, symbols = strlen (shape);
#pragma GCC unroll 12
  for (gsize i = 0; i < symbols; i++)
    {
      gsize step = shape_symbol_length (text + length, shape[i]);
      if (step == 0)
        return 0;
      length += step;
    }
  return length;
}

/* Inline, as GLib's g_str_has_prefix () and g_ascii_tolower () are not. @start is a literal. */
G_ALWAYS_INLINE static inline gboolean
shape_starts_with (const char *text, const char *start)
{
  return *text == *start && strncmp (text, start, strlen (start)) == 0;
}

static inline char
shape_lower (char c)
{
  return (char)(c >= 'A' && c <= 'Z' ? c | ' ' : c);
}

/* The first of @shapes, which ends with NULL, that fits. */
gsize shape_length_any (const char *text, const char *const *shapes);

/* A date, a time of day, or both, with any fraction and zone: ISO 8601, syslog, klog, logcat or Go's. */
gsize shape_time (const char *text);

/* 1h2m3.5s, 250ms */
gsize shape_duration (const char *text);

/* IPv4, IPv6 or a MAC address, without a port. */
gsize shape_address (const char *text);

/* 4.6.0, v1.19.0-rc.2+f71a7ab, 4.6.0-0.nightly-2020-08-31-194600 */
gsize shape_version (const char *text);

/* A source file with its line, such as src/main.c:12 or lib.rs:3:1. */
gsize shape_source_line (const char *text);

/* Whether the @length bytes at @text end in the extension of a programming language. */
gboolean shape_is_source_file (const char *text, gsize length);

/* Whether the @length bytes at @word are one of @words, in any case. @words is lower case, with a space
 * before and after each: " info warn ". */
gboolean shape_is_one_of (const char *word, gsize length, const char *words);
