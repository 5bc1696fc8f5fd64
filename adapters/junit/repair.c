#include "adapters/junit/repair.h"

#include "bot/read/clean.h"

#include <string.h>

#define LOOKAHEAD 16
#define REPLACEMENT "\xEF\xBF\xBD"
#define ESCAPE 0x1B

typedef enum
{
  IN_TEXT,
  IN_CDATA,
  IN_TAG,
  IN_VALUE,
  IN_DROPPED,
} Place;

struct Repair
{
  GString *pending;
  Place place;
  char quote;             /* that opened the value */
  const char *terminator; /* of what is being dropped */
  gsize tag_bytes;
  gsize value_bytes;
  guchar special[256]; /* for each byte, a bit for each place where it needs a look */
};

Repair *
repair_new (void)
{
  static const char *const marks[] = {
    [IN_TEXT] = "<>&",        [IN_CDATA] = "]&",      [IN_TAG] = "<>\"'",
    [IN_VALUE] = "<&\"'\n\t", [IN_DROPPED] = "-?>\n",
  };
  Repair *repair = g_new0 (Repair, 1);
  repair->pending = g_string_new (NULL);
  for (int byte = 0; byte < 256; byte++)
    if (byte >= 0x80 || (byte < ' ' && !g_ascii_isspace (byte)) || byte == '\f')
      repair->special[byte] = 0xFF;
  for (guint place = 0; place < G_N_ELEMENTS (marks); place++)
    for (const char *mark = marks[place]; *mark != '\0'; mark++)
      repair->special[(guchar)*mark] |= 1 << place;
  return repair;
}

void
repair_free (Repair *repair)
{
  g_string_free (repair->pending, TRUE);
  g_free (repair);
}

static gboolean
is_allowed (guint64 code)
{
  return code == '\t' || code == '\n' || code == '\r' || (code >= ' ' && code < 0xD800)
         || (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code <= 0x10FFFF);
}

static void
append_forbidden (guint64 code, GString *out)
{
  if (code == ESCAPE)
    g_string_append (out, CLEAN_ESCAPE_SYMBOL);
  else if (code >= ' ')
    g_string_append (out, REPLACEMENT);
}

/* Each step below takes the input at @at, which ends in a NUL, and returns how many bytes it used. */

static gsize
step_character (const char *at, GString *out)
{
  gunichar code = (guchar)*at < 0x80 ? (guchar)*at : g_utf8_get_char_validated (at, -1);
  gsize length = (gint32)code < 0 ? 1 : (gsize)(g_utf8_next_char (at) - at);
  if (is_allowed (code))
    g_string_append_len (out, at, length);
  else
    append_forbidden (code, out);
  return length;
}

/* The length of a numeric reference, or 0. */
static gsize
read_reference (const char *at, guint64 *out_code)
{
  if (at[1] != '#')
    return 0;

  gboolean is_hex = at[2] == 'x';
  const char *digits = at + (is_hex ? 3 : 2);
  gsize count = 0;
  while (count < LOOKAHEAD / 2
         && (is_hex ? g_ascii_isxdigit (digits[count]) : g_ascii_isdigit (digits[count])))
    count++;
  if (count == 0 || digits[count] != ';')
    return 0;

  *out_code = g_ascii_strtoull (digits, NULL, is_hex ? 16 : 10);
  return digits + count + 1 - at;
}

static gsize
step_ampersand (const Repair *repair, const char *at, GString *out)
{
  static const char *const entities[] = { "&lt;", "&gt;", "&quot;", "&amp;", "&apos;" };
  guint64 code = ' ';
  gsize length = read_reference (at, &code);
  for (gsize i = 0; length == 0 && i < G_N_ELEMENTS (entities); i++)
    if (at[1] == entities[i][1] && g_str_has_prefix (at, entities[i]))
      length = strlen (entities[i]);

  if (length == 0)
    g_string_append (out, repair->place == IN_CDATA ? "&" : "&amp;");
  else if (is_allowed (code))
    g_string_append_len (out, at, length);
  else
    append_forbidden (code, out);
  return MAX (length, 1);
}

static gsize
copy (const char *text, GString *out)
{
  g_string_append (out, text);
  return strlen (text);
}

static gsize
replace (const char *text, GString *out)
{
  g_string_append (out, text);
  return 1;
}

static gsize
open_tag (Repair *repair, const char *at, GString *out)
{
  repair->place = IN_TAG;
  repair->tag_bytes = 0;
  if (g_str_has_prefix (at, CASE_OPENING))
    return copy (CASE_OPENING, out);
  return copy (g_str_has_prefix (at, "<testsuite") ? "<testsuite" : "<", out);
}

static gsize
step_markup (Repair *repair, const char *at, GString *out)
{
  if (g_ascii_isalpha (at[1]) || at[1] == '/' || at[1] == '_')
    return open_tag (repair, at, out);
  if (g_str_has_prefix (at, "<![CDATA["))
    {
      repair->place = IN_CDATA;
      return copy ("<![CDATA[", out);
    }

  if (g_str_has_prefix (at, "<!--"))
    repair->terminator = "-->";
  else if (at[1] == '?' && g_ascii_isalpha (at[2]))
    repair->terminator = "?>";
  else if (at[1] == '!' && g_ascii_isalpha (at[2]))
    repair->terminator = ">";
  else
    return replace ("&lt;", out);
  repair->place = IN_DROPPED;
  return 2;
}

static gsize
step_tag (Repair *repair, const char *at, GString *out)
{
  if (*at == '<')
    return open_tag (repair, at, out);

  repair->place = *at == '>' ? IN_TEXT : IN_VALUE;
  repair->quote = *at;
  repair->value_bytes = 0;
  return step_character (at, out);
}

static gsize
step_value (Repair *repair, const char *at, GString *out)
{
  if (*at == repair->quote)
    {
      repair->place = IN_TAG;
      return step_character (at, out);
    }

  /* A parser would turn these into spaces. */
  if (*at == '\n' || *at == '\t')
    return replace (*at == '\n' ? "&#10;" : "&#9;", out);

  /* A quote is missing. The parser finds the error here, and starts again at this case. */
  if (g_str_has_prefix (at, CASE_OPENING " "))
    return open_tag (repair, at, out);
  return *at == '<' ? replace ("&lt;", out) : step_character (at, out);
}

/* Line feeds stay, so that errors give the right line. */
static gsize
step_dropped (Repair *repair, const char *at, GString *out)
{
  if (!g_str_has_prefix (at, repair->terminator))
    return replace (*at == '\n' ? "\n" : "", out);
  repair->place = IN_TEXT;
  return strlen (repair->terminator);
}

static gsize
step_special (Repair *repair, const char *at, GString *out)
{
  if (repair->place == IN_DROPPED)
    return step_dropped (repair, at, out);
  if ((guchar)*at >= 0x80 || (*at < ' ' && *at != '\n' && *at != '\t'))
    return step_character (at, out);
  if (*at == '&')
    return step_ampersand (repair, at, out);
  if (repair->place == IN_TAG)
    return step_tag (repair, at, out);
  if (repair->place == IN_VALUE)
    return step_value (repair, at, out);
  if (repair->place == IN_TEXT)
    return *at == '<' ? step_markup (repair, at, out) : replace ("&gt;", out);
  if (!g_str_has_prefix (at, "]]>"))
    return copy ("]", out);
  repair->place = IN_TEXT;
  return copy ("]]>", out);
}

/* The parser holds a whole tag in memory, so its size is limited here. @before is where the last step began.
 */
static void
limit_tag (Repair *repair, gsize before, GString *out)
{
  if (repair->place == IN_VALUE)
    {
      gboolean was_full = repair->value_bytes > REPAIR_MAX_ATTRIBUTE;
      repair->value_bytes += out->len - before;
      if (was_full)
        g_string_truncate (out, before);
      else if (repair->value_bytes > REPAIR_MAX_ATTRIBUTE)
        g_string_append (out, " [... further bytes cut ...]");
    }

  repair->tag_bytes += out->len - before;
  if (repair->tag_bytes > REPAIR_MAX_TAG)
    {
      g_string_append (out, "<<");
      repair->place = IN_TEXT;
    }
}

void
repair_feed (Repair *repair, const char *bytes, gsize length, gboolean is_last, GString *out)
{
  g_string_append_len (repair->pending, bytes, length);
  const char *at = repair->pending->str;
  const char *end = at + repair->pending->len - (is_last ? 0 : MIN (repair->pending->len, LOOKAHEAD));
  while (at < end)
    {
      gsize before = out->len;
      guchar here = 1 << repair->place;
      const char *plain = at;
      while (at < end && !(repair->special[(guchar)*at] & here))
        at++;

      if (at == plain)
        at += step_special (repair, at, out);
      else if (repair->place != IN_DROPPED)
        g_string_append_len (out, plain, at - plain);
      if (repair->place == IN_TAG || repair->place == IN_VALUE)
        limit_tag (repair, before, out);
    }
  g_string_erase (repair->pending, 0, at - repair->pending->str);
}
