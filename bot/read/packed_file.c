#include "bot/read/packed_file.h"

#include "bot/util/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_BYTES (64 * 1024)

struct PackedFile
{
  int descriptor;
  gint64 start; /* of the file's bytes in the descriptor */
  gint64 size;
  gint64 position;
  gint64 given;            /* bytes, after unpacking */
  struct archive *archive; /* NULL until the first reading */
  gboolean in_member;
  char block[BLOCK_BYTES];
};

static PackedFile *
packed_file_of_range (int descriptor, gint64 start, gint64 size)
{
  PackedFile *file = g_new (PackedFile, 1);
  file->descriptor = descriptor;
  file->start = start;
  file->size = size;
  file->archive = NULL;
  packed_file_rewind (file);
  return file;
}

PackedFile *
packed_file_new (int descriptor)
{
  gint64 start = lseek (descriptor, 0, SEEK_CUR);
  return packed_file_of_range (descriptor, start, lseek (descriptor, 0, SEEK_END) - start);
}

PackedFile *
packed_file_open (const RunFile *file, GError **error)
{
  /* O_NONBLOCK, or a named pipe would hang here. */
  int descriptor = file->spool != NULL ? fcntl (file->spool->descriptor, F_DUPFD_CLOEXEC, 0)
                                       : open (file->location, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return fail_null_with (error, errno == ENOENT || errno == ENOTDIR ? ERROR_NOT_FOUND : ERROR_FAILED, "%s",
                           g_strerror (errno));
  if (file->spool != NULL)
    return packed_file_of_range (descriptor, file->offset, file->size);

  struct stat status;
  if (fstat (descriptor, &status) == 0 && S_ISREG (status.st_mode))
    return packed_file_of_range (descriptor, 0, status.st_size);
  close (descriptor);
  return fail_null (error, "not a regular file");
}

void
packed_file_rewind (PackedFile *file)
{
  g_clear_pointer (&file->archive, archive_read_free);
  file->position = file->given = 0;
  file->in_member = FALSE;
}

void
packed_file_free (PackedFile *file)
{
  packed_file_rewind (file);
  close (file->descriptor);
  g_free (file);
}

static la_ssize_t
on_read (struct archive *archive, void *data, const void **out_block)
{
  PackedFile *file = data;
  gssize count = pread (file->descriptor, file->block, CLAMP (file->size - file->position, 0, BLOCK_BYTES),
                        file->start + file->position);
  if (count < 0)
    archive_set_error (archive, errno, "%s", g_strerror (errno));
  file->position += MAX (count, 0);
  *out_block = file->block;
  return count;
}

static la_int64_t
on_seek (G_GNUC_UNUSED struct archive *archive, void *data, la_int64_t offset, int whence)
{
  PackedFile *file = data;
  gint64 base = whence == SEEK_SET ? 0 : whence == SEEK_END ? file->size : file->position;
  return file->position = base + CLAMP (offset, -base, file->size - base);
}

static gpointer
fail_to_unpack (PackedFile *file, GError **error)
{
  const char *cause = archive_error_string (file->archive);
  return fail_null (error, "it cannot be unpacked: %s", cause ? cause : "the data is damaged or cut short");
}

static gboolean
start_reading (PackedFile *file, gboolean as_archive)
{
  struct archive *archive = file->archive = archive_read_new ();
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_lzma (archive);
  archive_read_support_filter_zstd (archive);
  archive_read_support_filter_lz4 (archive);
  if (as_archive)
    {
      archive_read_support_format_zip (archive);
      archive_read_support_format_7zip (archive);
      archive_read_support_format_tar (archive);
      archive_read_set_seek_callback (archive, on_seek);
    }
  else
    {
      archive_read_support_format_raw (archive);
      archive_read_support_format_empty (archive);
    }
  return archive_read_open (archive, file, NULL, on_read, NULL) == ARCHIVE_OK;
}

/* libarchive gives names in the locale's encoding, and none that it cannot express there. */
static int
read_member_header (PackedFile *file, const char **out_path)
{
  locale_t utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t usual = uselocale (utf8);
  struct archive_entry *entry = NULL;
  int status = archive_read_next_header (file->archive, &entry);
  file->in_member = status == ARCHIVE_OK || status == ARCHIVE_WARN;
  *out_path =
      file->in_member && archive_entry_filetype (entry) == AE_IFREG && archive_entry_hardlink (entry) == NULL
          ? archive_entry_pathname (entry)
          : NULL;
  uselocale (usual);
  if (utf8 != NULL)
    freelocale (utf8);
  return status;
}

/* What is passed over counts towards the limits too, since it must be unpacked all the same. */
static gboolean
skip_member (PackedFile *file, GError **error)
{
  g_autoptr (GError) fault = NULL;
  for (gsize length; file->in_member && packed_file_read (file, &length, &fault) != NULL;)
    continue;
  if (fault == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&fault));
  return FALSE;
}

const char *
packed_file_next_member (PackedFile *file, GError **error)
{
  if (file->archive == NULL && !start_reading (file, TRUE))
    return fail_to_unpack (file, error);

  const char *path = NULL;
  while (path == NULL && skip_member (file, error))
    {
      if (read_member_header (file, &path) == ARCHIVE_EOF)
        return NULL;
      if (!file->in_member)
        return fail_to_unpack (file, error);
    }
  return path;
}

static gboolean
start_whole_file (PackedFile *file)
{
  struct archive_entry *entry;
  int status = start_reading (file, FALSE) ? archive_read_next_header (file->archive, &entry) : ARCHIVE_FATAL;
  file->in_member = status == ARCHIVE_OK;
  return file->in_member || status == ARCHIVE_EOF;
}

const char *
packed_file_read (PackedFile *file, gsize *out_length, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    return NULL;
  if (file->archive == NULL && !start_whole_file (file))
    return fail_to_unpack (file, error);

  const void *bytes = NULL;
  for (*out_length = 0; *out_length == 0;)
    {
      la_int64_t offset;
      int status = file->in_member ? archive_read_data_block (file->archive, &bytes, out_length, &offset)
                                   : ARCHIVE_EOF;
      file->in_member = status == ARCHIVE_OK;
      if (!file->in_member)
        return status == ARCHIVE_EOF ? NULL : fail_to_unpack (file, error);
    }

  file->given += (gint64)*out_length;
  if (file->given > FILE_MAX_BYTES)
    return fail_null_with (error, ERROR_TOO_LARGE, FILE_TOO_LARGE);
  if (file->given > PACKED_FREE_BYTES
      && file->given / PACKED_MAX_GROWTH > archive_filter_bytes (file->archive, -1))
    return fail_null_with (error, ERROR_TOO_LARGE, "unpacked, it grows more than the limit of %d times",
                           PACKED_MAX_GROWTH);
  return bytes;
}

gint64
packed_file_plain_size (const PackedFile *file)
{
  return file->archive != NULL && archive_filter_count (file->archive) == 1 ? file->size : SIZE_UNKNOWN;
}
