#include "bot/read/file_reader.h"

#include <errno.h>

#define MIN_PIECE_BYTES (64 * 1024)
#define REPLACEMENT "\xEF\xBF\xBD"

struct FileReader
{
  PackedFile *file;
  gboolean has_started;
  GError *fault; /* that comes after the last piece */
  GString *raw;
  gboolean converting;
  GIConv converter;
  gsize unit; /* bytes to skip over a character that cannot be converted */
  GString *converted;
  gboolean has_line_feed;
};

FileReader *
file_reader_open (const char *path, GError **error)
{
  return file_reader_of (packed_file_open (&(RunFile){ .location = (char *)path }, error));
}

FileReader *
file_reader_new (int descriptor)
{
  return file_reader_of (packed_file_new (descriptor));
}

FileReader *
file_reader_of (PackedFile *file)
{
  if (file == NULL)
    return NULL;
  FileReader *reader = g_new0 (FileReader, 1);
  reader->file = file;
  reader->raw = g_string_new (NULL);
  reader->converted = g_string_new (NULL);
  return reader;
}

static void
stop_converting (FileReader *reader)
{
  if (reader->converting)
    g_iconv_close (reader->converter);
  reader->converting = FALSE;
}

void
file_reader_rewind (FileReader *reader)
{
  stop_converting (reader);
  packed_file_rewind (reader->file);
  g_clear_error (&reader->fault);
  reader->has_started = reader->has_line_feed = FALSE;
}

void
file_reader_free (FileReader *reader)
{
  stop_converting (reader);
  packed_file_free (reader->file);
  g_clear_error (&reader->fault);
  g_string_free (reader->raw, TRUE);
  g_string_free (reader->converted, TRUE);
  g_free (reader);
}

/* A declaration that can be read as ASCII is not in UTF-16, whatever it claims. */
static char *
declared_encoding (const char *start)
{
  const char *end = g_str_has_prefix (start, "<?xml") ? strstr (start, "?>") : NULL;
  const char *name = end ? g_strstr_len (start, end - start, "encoding") : NULL;
  if (name == NULL)
    return NULL;

  name += strlen ("encoding");
  name += strspn (name, " =\"'");
  return g_ascii_strncasecmp (name, "utf", 3) == 0 ? NULL : g_strndup (name, strcspn (name, "\"'?"));
}

static void
choose_encoding (FileReader *reader)
{
  const char *start = reader->raw->str;
  g_autofree char *encoding = NULL;
  reader->unit = 1;
  if (g_str_has_prefix (start, "\xEF\xBB\xBF"))
    g_string_erase (reader->raw, 0, 3);
  else if (g_str_has_prefix (start, "\xFF\xFE") || g_str_has_prefix (start, "\xFE\xFF"))
    {
      encoding = g_strdup ("UTF-16");
      reader->unit = 2;
    }
  else
    encoding = declared_encoding (start);

  if (encoding == NULL)
    return;
  reader->converter = g_iconv_open ("UTF-8", encoding);
  reader->converting = reader->converter != (GIConv)-1;
}

/* Leaves in @raw the start of a character whose end is in the next piece. */
static void
convert (FileReader *reader)
{
  char *in = reader->raw->str;
  gsize in_left = reader->raw->len;
  g_string_truncate (reader->converted, 0);
  while (in_left > 0)
    {
      char buffer[4096];
      char *out = buffer;
      gsize out_left = sizeof buffer;
      int fault = g_iconv (reader->converter, &in, &in_left, &out, &out_left) == (gsize)-1 ? errno : 0;
      g_string_append_len (reader->converted, buffer, out - buffer);
      if (fault == EINVAL)
        break;
      if (fault == EILSEQ)
        {
          gsize skipped = MIN (reader->unit, in_left);
          g_string_append (reader->converted, REPLACEMENT);
          in += skipped;
          in_left -= skipped;
        }
    }
  g_string_erase (reader->raw, 0, in - reader->raw->str);
}

/* Beside line feeds, a carriage return redraws a progress bar. Without them, it ends a line. */
static void
end_lines (FileReader *reader, GString *piece)
{
  reader->has_line_feed = reader->has_line_feed || memchr (piece->str, '\n', piece->len) != NULL;
  for (gsize i = 0; !reader->has_line_feed && i < piece->len; i++)
    if (piece->str[i] == '\r')
      piece->str[i] = '\n';
}

const GString *
file_reader_next (FileReader *reader, GError **error)
{
  gsize kept = reader->converting ? reader->raw->len : 0;
  g_string_truncate (reader->raw, kept);
  gsize length = 0;
  for (const char *bytes; reader->fault == NULL && reader->raw->len < MIN_PIECE_BYTES
                          && (bytes = packed_file_read (reader->file, &length, &reader->fault)) != NULL;)
    g_string_append_len (reader->raw, bytes, (gssize)length);
  if (reader->raw->len == kept)
    {
      if (reader->fault != NULL)
        g_propagate_error (error, g_error_copy (reader->fault));
      return NULL;
    }

  if (!reader->has_started)
    choose_encoding (reader);
  reader->has_started = TRUE;
  if (reader->converting)
    convert (reader);
  GString *piece = reader->converting ? reader->converted : reader->raw;
  end_lines (reader, piece);
  return piece;
}

gboolean
file_reader_fits (const FileReader *reader, gint64 size)
{
  gint64 plain = packed_file_plain_size (reader->file);
  return !reader->converting && plain != SIZE_UNKNOWN && plain <= size;
}
