#include "bot/match/failure_lines.h"

#include "bot/match/line_kind.h"
#include "bot/match/unwrap.h"
#include "bot/read/mask.h"

#include <string.h>

#define MAX_LINE (16 * 1024) /* room for a log that is escaped into one line */

typedef struct
{
  GPtrArray *messages, *others;
  GHashTable *seen;
  GString *masked;
  guint line_number;
  RoutineCheck is_routine;
  gpointer data;
} Reader;

static void
read_piece (const char *line, G_GNUC_UNUSED gboolean is_marked, gpointer data)
{
  Reader *reader = data;
  mask_line (line, -1, reader->masked);
  const char *masked = reader->masked->str;
  if (*masked == '\0' || !g_hash_table_add (reader->seen, g_strdup (masked)))
    return;

  SignatureKind kind = line_kind (line, masked);
  GPtrArray *lines = kind == SIGNATURE_MESSAGE ? reader->messages : reader->others;
  if (lines->len < FAILURE_MAX_LINES
      && (reader->is_routine == NULL || !reader->is_routine (masked, reader->data)))
    g_ptr_array_add (lines, signature_new (kind, masked, line, reader->line_number));
}

static void
read_text (Reader *reader, const char *text)
{
  const char *end = text + strlen (text);
  for (const char *line = text, *next; line < end; line = next + 1)
    {
      next = strchrnul (line, '\n');
      reader->line_number++;
      if (line - text > FAILURE_MAX_TEXT / 2 && end - next > FAILURE_MAX_TEXT / 2)
        continue;
      g_autofree char *copy = g_strndup (line, MIN (next - line, MAX_LINE));
      unwrap_line (copy, TRUE, read_piece, reader);
    }
}

GPtrArray *
failure_lines_read (const MatchQuery *query, RoutineCheck is_routine, gpointer data)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) masked = g_string_new (NULL);
  GPtrArray *lines = g_ptr_array_new_with_free_func ((GDestroyNotify)signature_free);
  Reader reader = { lines, g_ptr_array_new (), seen, masked, .is_routine = is_routine, .data = data };
  if (query->test != NULL && *query->test != '\0')
    {
      mask_line (query->test, -1, masked);
      g_hash_table_add (seen, g_strdup (masked->str));
      g_ptr_array_add (lines, signature_new (SIGNATURE_TEST, masked->str, query->test, 0));
    }
  read_text (&reader, query->text != NULL ? query->text : "");
  g_ptr_array_extend_and_steal (lines, reader.others);
  g_ptr_array_set_size (lines, MIN (lines->len, FAILURE_MAX_LINES));
  return lines;
}
