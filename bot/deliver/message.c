#include "bot/deliver/message.h"

#include "bot/util/text.h"

#define TOKEN_PREFIX "regbot-"
#define TOKEN_DIGITS 16
#define ZERO_WIDTH_SPACE 0x200B

/* Characters that end a line, or turn the text around it, without being control characters. */
static gboolean
disturbs_layout (gunichar character)
{
  return (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

char *
message_defuse (const char *text)
{
  g_autofree char *clean = text_clean (text);
  GString *safe = g_string_sized_new (strlen (clean));
  gunichar previous = ' ';
  for (const char *at = g_strchomp (clean); *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);
      g_string_append_unichar (safe, disturbs_layout (character) ? ' ' : character);
      gboolean mentions = character == '@' && !g_ascii_isalnum (MIN (previous, 0x7F))
                          && g_unichar_isalnum (g_utf8_get_char (at + 1));
      if (mentions || g_str_has_prefix (at, "[" TOKEN_PREFIX))
        g_string_append_unichar (safe, ZERO_WIDTH_SPACE);
      previous = character;
    }
  return g_string_free (safe, FALSE);
}

char *
message_prepare (Templates *templates, const char *text, GError **error)
{
  g_autofree char *safe = message_defuse (text);
  if (g_utf8_strlen (safe, -1) <= MESSAGE_MAX_CHARACTERS)
    return g_steal_pointer (&safe);

  char *cut = g_utf8_offset_to_pointer (safe, MESSAGE_MAX_CHARACTERS);
  char *line_end = g_strrstr_len (safe, cut - safe, "\n");
  if (line_end != NULL && line_end - safe > (cut - safe) / 2)
    cut = line_end;
  gint64 lines_left = 1;
  for (const char *at = cut + 1; *at != '\0'; at++)
    lines_left += *at == '\n';
  *cut = '\0';

  g_autoptr (json_object) view = json_object_new_object ();
  json_put_string (view, "text", safe);
  json_put_int (view, "more", lines_left);
  char *shortened = templates_render (templates, "comments/shortened", view, escape_line, error);
  return shortened != NULL ? g_strchomp (shortened) : NULL;
}

char *
message_token (const Action *action)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, action->key, -1);
  return g_strdup_printf (TOKEN_PREFIX "%.*s", TOKEN_DIGITS, digest);
}

static char *
marker_of (const Action *action)
{
  g_autofree char *token = message_token (action);
  return g_strconcat ("[", token, "]", NULL);
}

char *
message_compose (GPtrArray *actions)
{
  GString *comment = g_string_new (NULL);
  for (guint i = 0; i < actions->len; i++)
    g_string_append_printf (comment, "%s\n\n", ((const Action *)actions->pdata[i])->text);
  for (guint i = 0; i < actions->len; i++)
    {
      g_autofree char *marker = marker_of (actions->pdata[i]);
      g_string_append_printf (comment, "%s%s", i > 0 ? " " : "", marker);
    }
  return g_string_free (comment, FALSE);
}

const BugComment *
message_find (const Action *action, const Bug *bug)
{
  g_autofree char *marker = marker_of (action);
  for (guint i = 0; i < bug->comments->len; i++)
    {
      const BugComment *comment = bug->comments->pdata[i];
      if (comment->by_bot && strstr (comment->text, marker) != NULL)
        return comment;
    }
  return NULL;
}
