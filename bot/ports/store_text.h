/* The text of runs: failure messages and logs, kept as compressed chunks of whole lines.
 *
 * Fill one TextPack for each file outside any transaction, then add it to its run inside one.
 * Lines are numbered from 1. The text goes when its run is deleted. */
#pragma once

#include "bot/model/run.h"
#include "bot/ports/store.h"

/* A longer line is cut here and ends in TEXT_CUT_MARK. */
#define TEXT_MAX_LINE ((gsize)4 << 20)
#define TEXT_CUT_MARK " [cut]"

typedef enum
{
  TEXT_FAILURE = 1 << 0,
  TEXT_LOG = 1 << 1,
  TEXT_ANY = TEXT_FAILURE | TEXT_LOG, /* for reading only */
} TextKind;

/* One file on its way to the store. It needs no Store, so any thread can fill one. Memory stays within a
 * few megabytes whatever the file's size: the rest waits in an unnamed temporary file. */
typedef struct TextPack TextPack;

TextPack *text_pack_new (const char *file, TextKind kind);
void text_pack_free (TextPack *pack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextPack, text_pack_free)

/* Appends bytes, which may start or stop in the middle of a line. NUL becomes a space.
 * Writing cannot fail here: store_text_add () reports a temporary file that could not be written. */
void text_pack_write (TextPack *pack, const char *bytes, gsize length);

/* Appends @line and a line feed. @length may be -1. */
void text_pack_write_line (TextPack *pack, const char *line, gssize length);

/* Leaves @count lines out, so that the lines after them keep the numbers they have in the original. */
void text_pack_skip_lines (TextPack *pack, gint64 count);

/* Compresses what is left and releases the buffers. Optional, but it keeps that work out of the
 * transaction. Nothing can be written afterwards. */
void text_pack_finish (TextPack *pack);

/* Whether a line was longer than TEXT_MAX_LINE. */
gboolean text_pack_has_cut_line (const TextPack *pack);

/* Stores @pack as a file of @run; an empty one is left out. Call it inside a transaction. */
gboolean store_text_add (Store *store, RunId run, TextPack *pack, GError **error);

typedef struct
{
  gint64 id;
  char *name;
  TextKind kind;
  gint64 bytes; /* before compression */
  gint64 first_chunk;
  gint64 last_chunk;
} TextFile;

/* The TextFiles of @run, in the order they were added. */
GPtrArray *store_text_files (Store *store, RunId run, GError **error);

/* Everything here is borrowed, and lasts until the function that receives it returns. */
typedef struct
{
  const TextFile *file;
  gint64 number;
  const char *text; /* NUL-terminated, with no line ending */
  gsize length;
} TextLine;

/* Returns FALSE to stop the walk, which is no error. It may use the store. */
typedef gboolean (*TextLineFunc) (const TextLine *line, gpointer data);

/* Calls @func for each line of each file of @run that is of one of @kinds. */
gboolean store_text_walk (Store *store, RunId run, TextKind kinds, TextLineFunc func, gpointer data,
                          GError **error);

/* The same for lines @first to @last of one file. Only the chunks that hold them are unpacked. */
gboolean store_text_walk_file (Store *store, const TextFile *file, gint64 first, gint64 last,
                               TextLineFunc func, gpointer data, GError **error);

/* Whole lines, each ending in a line feed. Borrowed like a TextLine. */
typedef struct
{
  const TextFile *file;
  gint64 first_line;
  gint64 last_line;
  const char *text;
  gsize length;
} TextChunk;

/* The number of the line of @chunk that starts at @line. */
gint64 text_chunk_line_number (const TextChunk *chunk, const char *line);

typedef gboolean (*TextChunkFunc) (const TextChunk *chunk, gpointer data);

/* Calls @func for each chunk of one file, in order. */
gboolean store_text_walk_file_chunks (Store *store, const TextFile *file, TextChunkFunc func, gpointer data,
                                      GError **error);

/* The chunks that may match, as far as the index can tell without unpacking them. */
typedef struct TextSelection TextSelection;

/* For any of @patterns, an array of Pattern. It looks through the index of the whole store, which pays when
 * many runs will be read. Runs that are stored afterwards are selected whole. */
TextSelection *store_text_select (Store *store, GPtrArray *patterns, GError **error);
void text_selection_free (TextSelection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextSelection, text_selection_free)

/* Calls @func for each chunk of @run in @selection, or for all if that is NULL, in file and line order. */
gboolean store_text_walk_chunks (Store *store, RunId run, TextKind kinds, const TextSelection *selection,
                                 TextChunkFunc func, gpointer data, GError **error);
