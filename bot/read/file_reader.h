/* Reads a report or log of any size as UTF-8, in pieces.
 *
 * Gzip is recognised by its first bytes, never by name. A byte-order mark or an XML declaration gives the
 * encoding. Without one the bytes come as they are, and may not be valid UTF-8. Lines that end in a
 * carriage return alone come with a line feed instead. */
#pragma once

#include <glib.h>

/* After decompression. More is ERROR_TOO_LARGE. */
#define FILE_MAX_BYTES ((gint64)4 << 30)
#define FILE_TOO_LARGE "larger than the limit of 4 GiB"

/* A gzip file that has given this much may not grow more than this many times. Real reports reach 150. */
#define GZIP_FREE_BYTES ((gint64)64 << 20)
#define GZIP_MAX_GROWTH 900

typedef struct FileReader FileReader;

/* Only regular files are opened. Errors give the cause and leave naming the file to the caller. */
FileReader *file_reader_open (const char *path, GError **error);

/* Takes over @descriptor, and reads from where it stands. */
FileReader *file_reader_new (int descriptor);

void file_reader_free (FileReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FileReader, file_reader_free)

/* The next piece, which lasts until the next call. NULL at the end, or with @error set. All that can be read
 * of a damaged gzip file comes before the error. */
const GString *file_reader_next (FileReader *reader, GError **error);

/* Starts again. The same pieces come as before. */
void file_reader_rewind (FileReader *reader);
