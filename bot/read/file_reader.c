#include "bot/read/file_reader.h"

#include "bot/util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define PIECE_BYTES (64 * 1024)
#define REPLACEMENT "\xEF\xBF\xBD"

struct FileReader
{
  gzFile file;
  gint64 total;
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
  /* O_NONBLOCK, or a named pipe would hang here. */
  int descriptor = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return fail_null_with (error, errno == ENOENT || errno == ENOTDIR ? ERROR_NOT_FOUND : ERROR_FAILED, "%s",
                           g_strerror (errno));

  struct stat status;
  if (fstat (descriptor, &status) == 0 && S_ISREG (status.st_mode))
    return file_reader_new (descriptor);
  close (descriptor);
  return fail_null (error, "not a regular file");
}

FileReader *
file_reader_new (int descriptor)
{
  FileReader *reader = g_new0 (FileReader, 1);
  reader->file = gzdopen (descriptor, "rb");
  reader->raw = g_string_sized_new (PIECE_BYTES);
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
  gzclearerr (reader->file);
  gzrewind (reader->file);
  reader->total = 0;
  reader->has_line_feed = FALSE;
}

void
file_reader_free (FileReader *reader)
{
  stop_converting (reader);
  gzclose (reader->file);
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

static void
explain_end (FileReader *reader, GError **error)
{
  int code = Z_OK;
  gzerror (reader->file, &code);
  if (code == Z_ERRNO)
    g_set_error (error, REGBOT_ERROR, ERROR_FAILED, "%s", g_strerror (errno));
  else if (code != Z_OK)
    g_set_error (error, REGBOT_ERROR, ERROR_FAILED, "the gzip data is %s",
                 code == Z_BUF_ERROR ? "cut short" : "damaged");
}

const GString *
file_reader_next (FileReader *reader, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    return NULL;

  gsize kept = reader->converting ? reader->raw->len : 0;
  g_string_set_size (reader->raw, kept + PIECE_BYTES);
  int count = gzread (reader->file, reader->raw->str + kept, PIECE_BYTES);
  g_string_set_size (reader->raw, kept + MAX (count, 0));
  if (count <= 0)
    {
      explain_end (reader, error);
      return NULL;
    }

  if (reader->total == 0)
    choose_encoding (reader);
  reader->total += count;
  if (reader->total > FILE_MAX_BYTES)
    return fail_null_with (error, ERROR_TOO_LARGE, FILE_TOO_LARGE);
  if (reader->total > GZIP_FREE_BYTES && reader->total / GZIP_MAX_GROWTH > gzoffset (reader->file))
    return fail_null_with (error, ERROR_TOO_LARGE, "its gzip data grows more than the limit of %d times",
                           GZIP_MAX_GROWTH);

  if (reader->converting)
    convert (reader);
  GString *piece = reader->converting ? reader->converted : reader->raw;
  end_lines (reader, piece);
  return piece;
}
