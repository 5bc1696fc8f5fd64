#include "bot/util/text.h"

#define ESCAPE '\033'
#define LONGEST_WORD 63

static gboolean
is_bidi_override (gunichar c)
{
  return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

char *
text_clean (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *clean = g_string_sized_new (strlen (valid));
  const char *at = valid;
  while (*at != '\0')
    {
      if (at[0] == ESCAPE && at[1] == '[')
        {
          at += 2 + strspn (at + 2, "0123456789;:?");
          at += g_ascii_isalpha (*at) ? 1 : 0;
          continue;
        }
      gunichar c = g_utf8_get_char (at);
      if (c == '\n' || c == '\t' || !(g_unichar_iscntrl (c) || is_bidi_override (c)))
        g_string_append_unichar (clean, c);
      at = g_utf8_next_char (at);
    }
  return g_string_free (clean, FALSE);
}

static gboolean
is_plain_line (const char *text)
{
  char previous = ' ';
  for (; g_ascii_isgraph (*text) || (*text == ' ' && previous != ' '); text++)
    previous = *text;
  return *text == '\0' && previous != ' ';
}

char *
text_one_line (const char *text)
{
  if (is_plain_line (text))
    return g_strdup (text);

  g_autofree char *clean = text_clean (text);
  GString *line = g_string_sized_new (strlen (clean));
  gboolean space_due = FALSE;
  for (const char *at = clean; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);
      if (g_unichar_isspace (c))
        {
          space_due = line->len > 0;
          continue;
        }
      if (space_due)
        g_string_append_c (line, ' ');
      g_string_append_unichar (line, c);
      space_due = FALSE;
    }
  return g_string_free (line, FALSE);
}

char *
text_shorten (const char *text, glong max_characters)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  if (g_utf8_strlen (valid, -1) <= max_characters)
    return g_steal_pointer (&valid);

  g_autofree char *start = g_utf8_substring (valid, 0, MAX (max_characters - 1, 0));
  return g_strconcat (start, "…", NULL);
}

/* Levenshtein distance, ignoring case, between words of at most LONGEST_WORD bytes. */
static guint
edit_distance (const char *a, const char *b)
{
  guint row[LONGEST_WORD + 1];
  guint length = strlen (b);
  for (guint j = 0; j <= length; j++)
    row[j] = j;
  for (guint i = 0; a[i] != '\0'; i++)
    {
      guint diagonal = row[0];
      row[0] = i + 1;
      for (guint j = 1; j <= length; j++)
        {
          guint replaced = diagonal + (g_ascii_tolower (a[i]) != g_ascii_tolower (b[j - 1]));
          diagonal = row[j];
          row[j] = MIN (replaced, MIN (row[j], row[j - 1]) + 1);
        }
    }
  return row[length];
}

const char *
text_nearest (const char *word, const char *const *choices)
{
  if (strlen (word) > LONGEST_WORD)
    return NULL;

  const char *nearest = NULL;
  guint limit = MAX (2, strlen (word) / 3) + 1;
  for (; *choices != NULL; choices++)
    {
      guint distance = strlen (*choices) <= LONGEST_WORD ? edit_distance (word, *choices) : limit;
      if (distance < limit)
        {
          nearest = *choices;
          limit = distance;
        }
    }
  return nearest;
}

int
text_compare_items (const void *a, const void *b)
{
  return strcmp (*(char *const *)a, *(char *const *)b);
}
