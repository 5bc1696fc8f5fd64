/* Reads a report or log of any size as UTF-8, in pieces.
 *
 * Compression is recognised by its first bytes, never by name. A byte-order mark or an XML declaration gives
 * the encoding. Without one the bytes come as they are, and may not be valid UTF-8. Lines that end in a
 * carriage return alone come with a line feed instead. */
#pragma once

#include "bot/read/packed_file.h"

typedef struct FileReader FileReader;

/* Only regular files are opened. Errors give the cause and leave naming the file to the caller. */
FileReader *file_reader_open (const char *path, GError **error);

/* Takes over @descriptor, and reads from where it stands. */
FileReader *file_reader_new (int descriptor);

/* Takes over @file. NULL gives NULL. */
FileReader *file_reader_of (PackedFile *file);

void file_reader_free (FileReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FileReader, file_reader_free)

/* The next piece, which lasts until the next call. NULL at the end, or with @error set. */
const GString *file_reader_next (FileReader *reader, GError **error);

/* After the first piece: whether all pieces together are known to be at most @size bytes. */
gboolean file_reader_fits (const FileReader *reader, gint64 size);

/* Starts again. The same pieces come as before. */
void file_reader_rewind (FileReader *reader);
