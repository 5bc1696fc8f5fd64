#include "bot/read/excerpt.h"

#include <string.h>

struct Excerpt
{
  gsize half;
  GString *text; /* the first @half bytes, then the latest */
  guint64 dropped;
};

Excerpt *
excerpt_new (gsize max_bytes)
{
  Excerpt *excerpt = g_new0 (Excerpt, 1);
  excerpt->half = max_bytes / 2;
  excerpt->text = g_string_new (NULL);
  return excerpt;
}

void
excerpt_free (Excerpt *excerpt)
{
  g_string_free (excerpt->text, TRUE);
  g_free (excerpt);
}

void
excerpt_clear (Excerpt *excerpt)
{
  g_string_truncate (excerpt->text, 0);
  excerpt->dropped = 0;
}

void
excerpt_add (Excerpt *excerpt, const char *text, gsize length)
{
  g_string_append_len (excerpt->text, text, length);
  if (excerpt->text->len > 8 * excerpt->half)
    {
      gsize surplus = excerpt->text->len - 2 * excerpt->half;
      g_string_erase (excerpt->text, excerpt->half, surplus);
      excerpt->dropped += surplus;
    }
}

/* Cuts fall between lines, or failing that between words, so that no secret is parted from what gives it
 * away. */
static const char *
find_break (const char *text, gsize length, void *(*search) (const void *, int, size_t))
{
  const char *found = search (text, '\n', length);
  return found ? found : search (text, ' ', length);
}

void
excerpt_append_to (const Excerpt *excerpt, GString *out)
{
  const char *text = excerpt->text->str;
  const char *end = text + excerpt->text->len;
  if (excerpt->dropped == 0 && excerpt->text->len <= 2 * excerpt->half)
    {
      g_string_append_len (out, text, end - text);
      return;
    }

  gsize reach = excerpt->half / 2;
  const char *head_end = find_break (text + excerpt->half - reach, reach, memrchr);
  const char *tail = find_break (end - excerpt->half, reach, memchr);
  head_end = head_end ? head_end : text + excerpt->half;
  tail = tail ? tail + 1 : end - excerpt->half;
  g_string_append_len (out, text, head_end - text);
  g_string_append_printf (out, "\n[... %" G_GUINT64_FORMAT EXCERPT_MARK_END "\n",
                          excerpt->dropped + (tail - head_end));
  g_string_append_len (out, tail, end - tail);
}

char *
excerpt_of (const char *text, gsize max_bytes)
{
  g_autoptr (Excerpt) excerpt = excerpt_new (max_bytes);
  g_autoptr (GString) kept = g_string_new (NULL);
  excerpt_add (excerpt, text, strlen (text));
  excerpt_append_to (excerpt, kept);
  return g_utf8_make_valid (kept->str, kept->len);
}
