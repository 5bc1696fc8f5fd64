#include "bot/read/log.h"

#include "bot/read/clean.h"
#include "bot/text/secrets.h"

#include <string.h>

#define HEAD_SHARE 4

/* The tail starts inside a line rather than lose more than this of it. */
#define MAX_WAIT_FOR_LINE (16 * 1024)

typedef struct
{
  TextPack *pack;
  SecretState secrets;
  GString *pending; /* the start of a line */
  GString *cleaned;
  GString *redacted;
} Writer;

static void
write_pending (Writer *writer, gsize length)
{
  clean_append (writer->pending->str, length, g_string_truncate (writer->cleaned, 0));
  secrets_redact_append (&writer->secrets, writer->cleaned->str, writer->cleaned->len,
                         g_string_truncate (writer->redacted, 0));
  text_pack_write (writer->pack, writer->redacted->str, writer->redacted->len);
  g_string_erase (writer->pending, 0, length);
}

/* Redacting needs whole lines. One that is longer than the store keeps goes in parts. */
static void
write_bytes (Writer *writer, const char *bytes, gsize length)
{
  const char *feed = memrchr (bytes, '\n', length);
  g_string_append_len (writer->pending, bytes, length);
  if (feed != NULL)
    write_pending (writer, writer->pending->len - (bytes + length - feed - 1));
  else if (writer->pending->len > 2 * TEXT_MAX_LINE)
    write_pending (writer, writer->pending->len);
}

static gint64
count_lines (const char *bytes, gsize length)
{
  gint64 count = 0;
  for (const char *end = bytes + length; (bytes = memchr (bytes, '\n', end - bytes)) != NULL; bytes++)
    count++;
  return count;
}

/* Writes the first @head bytes, and measures the whole. A log that is known to fit is all head. */
static gint64
write_head (Writer *writer, FileReader *reader, gint64 allowance, gint64 *head, GError **error)
{
  gint64 size = 0;
  for (const GString *piece; (piece = file_reader_next (reader, error)) != NULL; size += piece->len)
    {
      if (size == 0 && file_reader_fits (reader, allowance))
        *head = allowance;
      if (size < *head)
        write_bytes (writer, piece->str, MIN ((gint64)piece->len, *head - size));
    }
  return size;
}

/* Drops the last word of the head's open line, which may be a secret's first half. The mark takes the place
 * of the rest of that line. */
static void
write_gap (Writer *writer, gint64 bytes, gint64 lines)
{
  const char *space = memrchr (writer->pending->str, ' ', writer->pending->len);
  g_string_truncate (writer->pending, space ? space + 1 - writer->pending->str : 0);
  g_string_append_printf (writer->pending, "[... %" G_GINT64_FORMAT " bytes cut ...]%c", bytes,
                          lines ? '\n' : ' ');
  write_pending (writer, writer->pending->len);
  if (lines > 1)
    text_pack_skip_lines (writer->pack, lines - 1);
  writer->secrets = (SecretState){ 0 };
}

/* How many bytes to pass over so that the tail starts with a line, or failing that with a word. */
static gsize
distance_to_break (const char *bytes, gsize length)
{
  const char *found = memchr (bytes, '\n', MIN (length, MAX_WAIT_FOR_LINE));
  found = found ? found : memchr (bytes, ' ', MIN (length, MAX_WAIT_FOR_LINE));
  return found ? (gsize)(found + 1 - bytes) : MIN (length, MAX_WAIT_FOR_LINE);
}

/* The second reading: counts the lines from @head to @tail, and writes from there on. */
static void
write_tail (Writer *writer, FileReader *reader, gint64 head, gint64 tail, gint64 size)
{
  gint64 lines = 0;
  gint64 offset = 0;
  file_reader_rewind (reader);
  for (const GString *piece; offset < size && (piece = file_reader_next (reader, NULL)) != NULL;
       offset += piece->len)
    {
      gsize gap_start = CLAMP (head - offset, 0, (gint64)piece->len);
      gsize gap_end = CLAMP (tail - offset, 0, (gint64)piece->len);
      gboolean gap_ends_here = tail > head && tail >= offset && gap_end < piece->len;
      if (gap_ends_here)
        gap_end += distance_to_break (piece->str + gap_end, piece->len - gap_end);
      lines += count_lines (piece->str + gap_start, gap_end - gap_start);
      if (gap_ends_here)
        write_gap (writer, offset + gap_end - head, lines);
      write_bytes (writer, piece->str + gap_end, piece->len - gap_end);
    }
}

gboolean
log_read (FileReader *reader, gint64 allowance, TextPack *pack, LogTotals *out_totals, GError **error)
{
  g_autoptr (GString) pending = g_string_new (NULL);
  g_autoptr (GString) cleaned = g_string_new (NULL);
  g_autoptr (GString) redacted = g_string_new (NULL);
  Writer writer = { pack, { 0 }, pending, cleaned, redacted };

  GError *fault = NULL;
  gint64 head = allowance / HEAD_SHARE;
  gint64 size = write_head (&writer, reader, allowance, &head, &fault);
  gint64 cut = MAX (size - allowance, 0);
  if (size > head)
    write_tail (&writer, reader, head, head + cut, size);
  write_pending (&writer, pending->len);
  text_pack_finish (pack);

  *out_totals = (LogTotals){ size - cut, cut, text_pack_has_cut_line (pack) };
  if (fault != NULL)
    g_propagate_error (error, fault);
  return fault == NULL;
}
