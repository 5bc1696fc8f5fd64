#include "bot/search/quote.h"

#include "bot/util/text.h"

#include <string.h>

#define MAX_QUOTE 600
#define LEAD_IN 150
#define ELLIPSIS "…"

static gsize
character_start (const char *line, gsize offset)
{
  while (offset > 0 && (line[offset] & 0xc0) == 0x80)
    offset--;
  return offset;
}

char *
quote_line (const char *line, gsize length, gsize focus)
{
  gsize start = 0, end = length;
  if (length > MAX_QUOTE && focus > 2 * LEAD_IN)
    start = character_start (line, MIN (focus - LEAD_IN, length - MAX_QUOTE));
  if (length - start > MAX_QUOTE + sizeof ELLIPSIS)
    end = character_start (line, start + MAX_QUOTE);

  g_autofree char *part = g_strndup (line + start, end - start);
  g_autofree char *clean = text_clean (part);
  return g_strconcat (start > 0 ? ELLIPSIS : "", clean, end < length ? ELLIPSIS : "", NULL);
}

static const char *
next_line (const char *line, const char *end)
{
  const char *feed = memchr (line, '\n', end - line);
  return feed != NULL ? feed + 1 : end;
}

static void
append_lines (json_object *lines, const char *line, const char *end, int count)
{
  for (const char *next; line < end && count > 0; line = next, count--)
    {
      next = next_line (line, end);
      g_autofree char *quote = quote_line (line, next - line - (next[-1] == '\n'), 0);
      json_append_string (lines, quote);
    }
}

void
quote_context (json_object *hit, const char *text, gsize length, const char *line, int context)
{
  const char *first = line;
  for (int i = 0; i < context && first > text; i++)
    {
      const char *feed = memrchr (text, '\n', first - 1 - text);
      first = feed != NULL ? feed + 1 : text;
    }
  append_lines (json_put_array (hit, "before"), first, line, context);
  append_lines (json_put_array (hit, "after"), next_line (line, text + length), text + length, context);
}
