/* A file's bytes through libarchive, which knows gzip, bzip2, xz and zstd by their content.
 * Errors give the cause and leave naming the file to the caller. */
#pragma once

#include "bot/model/run_file.h"

/* After unpacking. More is ERROR_TOO_LARGE. */
#define FILE_MAX_BYTES ((gint64)4 << 30)
#define FILE_TOO_LARGE "larger than the limit of 4 GiB"

/* A file that has given this much may not grow more than this many times. Real reports reach 150 with gzip.
 */
#define PACKED_FREE_BYTES ((gint64)64 << 20)
#define PACKED_MAX_GROWTH 900

typedef struct PackedFile PackedFile;

/* For a @file that is not remote. Only regular files are opened. */
PackedFile *packed_file_open (const RunFile *file, GError **error);

/* Takes over @descriptor, and reads from where it stands. */
PackedFile *packed_file_new (int descriptor);

void packed_file_free (PackedFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PackedFile, packed_file_free)

/* Reads it as a zip, 7z or tar archive: moves to the next regular file in it, and lends that one's path.
 * NULL at the end, or with @error set. */
const char *packed_file_next_member (PackedFile *file, GError **error);

/* Lends the next bytes of the member, or of the whole file if no member was asked for.
 * NULL at the end, or with @error set. */
const char *packed_file_read (PackedFile *file, gsize *out_length, GError **error);

/* The size of a file that is being read and is not compressed; otherwise SIZE_UNKNOWN. */
gint64 packed_file_plain_size (const PackedFile *file);

void packed_file_rewind (PackedFile *file);
