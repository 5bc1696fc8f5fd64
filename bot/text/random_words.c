#include "bot/text/random_words.h"

#include "bot/text/secrets.h"

#include <string.h>

#define ALPHANUMERIC G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS
#define BASE64 ALPHANUMERIC "+/_-"
#define MIN_MIXED_CASE 20
#define MIN_ONE_CASE 24
#define MIN_DIGIT_GROUPS 3
#define LABEL_REACH 24

/* Of a random word about a fifth is readable by chance, and of a name nearly all. */
#define MAX_READABLE_SHARE 0.5
#define MAX_READABLE_SHARE_AMONG_DIGITS 0.7

static gsize
span (const char *text, const char *end, const char *accepted)
{
  gsize length = 0;
  while (text + length < end && strchr (accepted, text[length]) != NULL)
    length++;
  return length;
}

/* The length of the syllables, acronym, number or hexadecimal id at @at, or 0. */
static gsize
readable_length (const char *at, const char *end, gboolean starts_part)
{
  gsize part = starts_part ? span (at, end, ALPHANUMERIC) : 0;
  if (part >= 4 && span (at, end, G_CSET_DIGITS G_CSET_a_2_z) == part)
    return part;

  gsize hexadecimal = span (at, end, G_CSET_DIGITS "abcdef");
  if (hexadecimal >= 8)
    return hexadecimal;

  gsize capital = g_ascii_isupper (*at);
  gsize word = capital + span (at + capital, end, G_CSET_a_2_z);
  gboolean is_stray_capital = capital && !starts_part && !g_ascii_islower (at[-1]);
  if (word >= (is_stray_capital ? 4 : 3)
      && span (at, at + word, "BCDFGHJKLMNPQRSTVWXZbcdfghjklmnpqrstvwxz") < MIN (word, 4))
    return word;
  gsize run = MAX (span (at, end, G_CSET_A_2_Z), span (at, end, G_CSET_DIGITS));
  return run >= 5 || (run >= 2 && run == part) ? run : 0;
}

static gboolean
is_random (const char *word, const char *end)
{
  gsize upper = 0, lower = 0, digit_groups = 0, hexadecimal = 0, readable = 0, letters = 0;
  for (const char *at = word; at < end; at++)
    {
      upper += g_ascii_isupper (*at);
      lower += g_ascii_islower (*at);
      letters += g_ascii_isalnum (*at);
      hexadecimal += g_ascii_isxdigit (*at);
      digit_groups += g_ascii_isdigit (*at) && (at == word || !g_ascii_isdigit (at[-1]));
    }
  if (letters < MIN_MIXED_CASE || letters - hexadecimal <= 2)
    return FALSE;
  if (upper == 0 || lower == 0)
    return letters == (gsize)(end - word) && letters >= MIN_ONE_CASE && digit_groups >= MIN_DIGIT_GROUPS;

  for (const char *at = word; at < end;)
    {
      gsize length = readable_length (at, end, at == word || !g_ascii_isalnum (at[-1]));
      readable += length;
      at += MAX (length, 1);
    }
  if (digit_groups >= MIN_DIGIT_GROUPS && letters == (gsize)(end - word))
    return readable < MAX_READABLE_SHARE_AMONG_DIGITS * letters;
  return readable < MAX_READABLE_SHARE * letters && MIN (upper, lower) * 8 >= letters;
}

static gboolean
is_id (const char *text, const char *word)
{
  const char *token = word;
  while (token > text && word - token < 2048 && strchr (" \t\n?#\"", token[-1]) == NULL)
    token--;
  if (g_strstr_len (token, word + strlen ("//") - token, "://") != NULL)
    return TRUE;

  g_autofree char *before = g_strndup (word - MIN (word - text, LABEL_REACH), MIN (word - text, LABEL_REACH));
  return g_regex_match_simple ("^(?:sha\\d+-|_Z[NTS\\d])", word, G_REGEX_RAW | G_REGEX_ANCHORED, 0)
         || g_regex_match_simple (
             "(?:(?:\\b|_)(?i:u?u?id)|[a-z]I[Dd]|(?i:sha\\d*|md5|h1|digest|hash|checksum|etag))"
             "[\"']?[:= ] ?[\"']?$",
             before, G_REGEX_RAW, 0);
}

/* A word that is not random as a whole, such as a path, may have a part that is. */
static void
append_word (GString *out, const char *text, const char *word, const char *end, gboolean is_part)
{
  gboolean looks_random = is_random (word, end);
  if (looks_random && !is_id (text, word))
    g_string_append (out, SECRET_MARK);
  else if (looks_random || is_part || end - word <= MIN_MIXED_CASE)
    g_string_append_len (out, word, end - word);
  else
    for (gsize length; word < end; word += length)
      {
        length = MAX (span (word, end, ALPHANUMERIC), 1);
        append_word (out, text, word, word + length, TRUE);
      }
}

char *
random_words_redact (const char *text)
{
  GString *out = g_string_new (NULL);
  for (const char *at = text; *at != '\0';)
    {
      gsize length = MAX (strspn (at, BASE64), 1);
      append_word (out, text, at, at + length, FALSE);
      at += length;
    }
  return g_string_free (out, FALSE);
}
