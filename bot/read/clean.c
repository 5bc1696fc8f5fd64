#include "bot/read/clean.h"

#include "bot/text/secrets.h"

#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"
#define MAX_SEQUENCE 32
#define MAX_COMMAND 2048

static gboolean
starts_with (const char *text, const char *end, const char *prefix)
{
  return (gsize)(end - text) >= strlen (prefix) && memcmp (text, prefix, strlen (prefix)) == 0;
}

/* The end of a sequence such as "[1;31m", or NULL. */
static const char *
skip_control_sequence (const char *text, const char *end)
{
  if (text == end || *text != '[')
    return NULL;

  end = MIN (end, text + MAX_SEQUENCE);
  for (text++; text < end && *text >= '0' && *text <= '?';)
    text++;
  return text < end && g_ascii_isalpha (*text) ? text + 1 : NULL;
}

/* The end of whatever an escape character before @text began. */
static const char *
skip_escape (const char *text, const char *end)
{
  const char *after = skip_control_sequence (text, end);
  if (after != NULL)
    return after;
  if (starts_with (text, end, "(B"))
    return text + 2;

  /* A window title or hyperlink runs to a bell or to ESC \. */
  if (starts_with (text, end, "]"))
    for (const char *at = text; at < MIN (end, text + MAX_COMMAND) && *at != '\n'; at++)
      if (*at == '\a' || *at == '\033')
        return at + (starts_with (at, end, "\033\\") ? 2 : 1);
  return text;
}

/* Report writers leave U+FFFD (Go) or "#x1B" (pytest) where the escape character was. */
static const char *
skip_remnant (const char *text, const char *end, const char *remnant)
{
  const char *after =
      starts_with (text, end, remnant) ? skip_control_sequence (text + strlen (remnant), end) : NULL;
  return after != NULL && after[-1] == 'm' ? after : NULL;
}

/* Handles the one character or sequence at @text, and returns what follows it. */
static const char *
append_special (const char *text, const char *end, GString *out)
{
  if (*text == '\033')
    return skip_escape (text + 1, end);
  if (starts_with (text, end, CLEAN_ESCAPE_SYMBOL))
    return skip_escape (text + strlen (CLEAN_ESCAPE_SYMBOL), end);

  const char *after = skip_remnant (text, end, *text == '#' ? "#x1B" : REPLACEMENT);
  if (after != NULL)
    return after;

  if ((guchar)*text < 0x80)
    {
      if (*text == '#')
        g_string_append_c (out, '#');
      else if (*text == '\r' && text + 1 < end && text[1] != '\n' && text[1] != '\r')
        g_string_append_c (out, ' ');
      return text + 1;
    }

  if ((gint32)g_utf8_get_char_validated (text, end - text) < 0)
    {
      g_string_append (out, REPLACEMENT);
      return text + 1;
    }
  after = g_utf8_next_char (text);
  g_string_append_len (out, text, after - text);
  return after;
}

static inline gboolean
is_plain (guchar byte)
{
  return ((guchar)(byte - ' ') < 0x7F - ' ' && byte != '#') | (byte == '\n') | (byte == '\t');
}

/* Nearly all of a log is plain, so it is tested in blocks, which the compiler does with vector instructions.
 */
static const char *
skip_plain (const char *text, const char *end)
{
  enum
  {
    BLOCK = 32
  };
  for (; end - text >= BLOCK; text += BLOCK)
    {
      guchar special = 0;
      for (int i = 0; i < BLOCK; i++)
        special |= !is_plain (text[i]);
      if (special)
        break;
    }
  while (text < end && is_plain (*text))
    text++;
  return text;
}

void
clean_append (const char *text, gsize length, GString *out)
{
  const char *end = text + length;
  while (text < end)
    {
      const char *special = skip_plain (text, end);
      g_string_append_len (out, text, special - text);
      text = special < end ? append_special (special, end, out) : end;
    }
}

char *
clean_and_redact (const char *text)
{
  g_autoptr (GString) cleaned = g_string_new (NULL);
  clean_append (text, strlen (text), cleaned);
  return secrets_redact (cleaned->str);
}
