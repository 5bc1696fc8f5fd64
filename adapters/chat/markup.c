#include "adapters/chat/markup.h"

#define ZERO_WIDTH_SPACE "\u200b"
#define MAX_ADDRESS_SIZE 1000
#define MAX_DROPPED_SIZE 400

typedef enum
{
  IN_PROSE,
  IN_CODE,
  IN_BLOCK,
} MarkupPlace;

typedef struct
{
  GString *out;
  ChatType dialect;
  MarkupPlace place;
  gsize code_start; /* where in @out the open `code` began */
  gboolean bold, in_label;
  char *address; /* of the open link; NULL when it is not fit to be one */
} MarkupWriter;

void
markup_escape (GString *markup, const char *text)
{
  for (const char *at = text; *at != '\0'; at++)
    {
      if (strchr ("\\*`<>|\n", *at) != NULL)
        g_string_append_c (markup, '\\');
      g_string_append_c (markup, *at);
    }
}

static void
write_character (MarkupWriter *writer, gunichar character)
{
  GString *out = writer->out;
  gboolean slack = writer->dialect == CHAT_SLACK;
  gboolean ascii = character < 0x80;
  if (character == '`')
    g_string_append_c (out, '\'');
  else if (character == '@')
    g_string_append (out, "@" ZERO_WIDTH_SPACE);
  else if (g_unichar_iscntrl (character))
    g_string_append_c (out, character == '\n' && writer->place == IN_BLOCK ? '\n' : ' ');
  else if (slack && ascii && strchr ("&<>", character) != NULL)
    g_string_append (out, character == '&' ? "&amp;" : character == '<' ? "&lt;" : "&gt;");
  else if (!slack && character == '<')
    /* Mattermost translates Slack's <!channel> and <address|label> before it looks at code or backslashes. */
    g_string_append (out, "<" ZERO_WIDTH_SPACE);
  else if (!slack && character == '|' && writer->place == IN_PROSE)
    g_string_append (out, "\\|");
  else if (!slack && ascii && writer->place == IN_PROSE && strchr ("\\*_~[]#&>$", character) != NULL)
    g_string_append_printf (out, "\\%c", character);
  else
    g_string_append_unichar (out, character);
}

static void
toggle_bold (MarkupWriter *writer)
{
  writer->bold = !writer->bold;
  g_string_append (writer->out, writer->dialect == CHAT_SLACK ? "*" : "**");
}

static void
toggle_code (MarkupWriter *writer)
{
  writer->place = writer->place == IN_CODE ? IN_PROSE : IN_CODE;
  if (writer->place == IN_CODE)
    writer->code_start = writer->out->len;

  /* Two backticks together would pair with another two, further on. */
  if (writer->place == IN_PROSE && writer->out->len == writer->code_start + 1)
    g_string_truncate (writer->out, writer->code_start);
  else
    g_string_append_c (writer->out, '`');
}

static void
start_line (MarkupWriter *writer)
{
  if (writer->out->len > 0 && writer->out->str[writer->out->len - 1] != '\n')
    g_string_append_c (writer->out, '\n');
}

static void
toggle_block (MarkupWriter *writer)
{
  writer->place = writer->place == IN_BLOCK ? IN_PROSE : IN_BLOCK;
  start_line (writer);
  g_string_append (writer->out, "```\n");
}

/* Reads "address|" and returns what follows. */
static const char *
open_link (MarkupWriter *writer, const char *at)
{
  g_autoptr (GString) address = g_string_new (NULL);
  for (; *at != '\0' && *at != '|'; at++)
    {
      at += *at == '\\' && at[1] != '\0';
      g_string_append_c (address, *at);
    }

  writer->in_label = TRUE;
  if (address->len <= MAX_ADDRESS_SIZE
      && (g_str_has_prefix (address->str, "https://") || g_str_has_prefix (address->str, "http://")))
    {
      writer->address = g_uri_escape_string (address->str, ":/?#&=%+,;", FALSE);
      g_string_assign (address, writer->address);
      g_string_replace (address, "&", "&amp;", 0);
      if (writer->dialect == CHAT_SLACK)
        g_string_append_printf (writer->out, "<%s|", address->str);
      else
        g_string_append_c (writer->out, '[');
    }
  return *at == '|' ? at + 1 : at;
}

static void
close_link (MarkupWriter *writer)
{
  if (writer->address != NULL && writer->dialect == CHAT_SLACK)
    g_string_append_c (writer->out, '>');
  else if (writer->address != NULL)
    g_string_append_printf (writer->out, "](%s)", writer->address);
  g_clear_pointer (&writer->address, g_free);
  writer->in_label = FALSE;
}

static void
end_line (MarkupWriter *writer)
{
  if (writer->place == IN_CODE)
    toggle_code (writer);
  if (writer->in_label)
    close_link (writer);
  if (writer->bold)
    toggle_bold (writer);
}

/* Writes the mark or character at @at, and returns what follows it. */
static const char *
write_next (MarkupWriter *writer, const char *at)
{
  gboolean prose = writer->place == IN_PROSE;
  if (writer->place != IN_CODE && !writer->in_label && strncmp (at, "```", 3) == 0)
    {
      toggle_block (writer);
      return at + 3 + (at[3] == '\n');
    }
  if (prose && strncmp (at, "**", 2) == 0)
    {
      toggle_bold (writer);
      return at + 2;
    }
  if (prose && !writer->in_label && *at == '<')
    return open_link (writer, at + 1);

  if (prose && writer->in_label && *at == '>')
    close_link (writer);
  else if (writer->place != IN_BLOCK && *at == '`')
    toggle_code (writer);
  else if (*at == '\n')
    {
      end_line (writer);
      g_string_append_c (writer->out, '\n');
    }
  else
    {
      at += *at == '\\' && at[1] != '\0';
      write_character (writer, g_utf8_get_char (at));
    }
  return g_utf8_next_char (at);
}

/* Half a row of a table reads as a wrong figure, so a block loses its whole last line, unless that is long.
 */
static void
cut_short (MarkupWriter *writer)
{
  const char *line_end = strrchr (writer->out->str, '\n');
  if (writer->place == IN_BLOCK && strlen (line_end) < MAX_DROPPED_SIZE)
    g_string_truncate (writer->out, line_end + 1 - writer->out->str);
  g_string_append (writer->out, "\u2026");
}

char *
markup_convert (const char *markup, ChatType dialect)
{
  g_autofree char *valid = g_utf8_make_valid (markup, -1);
  MarkupWriter writer = { .out = g_string_new (NULL), .dialect = dialect };
  const char *at = valid;
  while (*at != '\0' && writer.out->len < MARKUP_MAX_SIZE)
    at = write_next (&writer, at);

  if (*at != '\0')
    cut_short (&writer);
  end_line (&writer);
  if (writer.place == IN_BLOCK)
    toggle_block (&writer);
  return g_strchomp (g_string_free (writer.out, FALSE));
}
