#include "bot/ports/store_text.h"

#include "bot/util/error.h"
#include "db/db.h"
#include "db/text_index.h"
#include "db/text_pack.h"

#include <string.h>
#include <zstd.h>

typedef struct
{
  Store *store;
  gint64 first;
  gint64 last;
} AddedChunks;

static gboolean
add_chunk (const PackedChunk *chunk, const guint8 *bytes, gpointer data, GError **error)
{
  AddedChunks *added = data;
  if (!db_run (added->store, error, "INSERT INTO text_chunks (first_line, last_line, frame) VALUES (?, ?, ?)",
               DB_INT (chunk->first_line), DB_INT (chunk->last_line),
               DB_BLOB (bytes + BITMAP_SIZE, chunk->frame_size)))
    return FALSE;

  added->last = db_last_id (added->store);
  if (added->first == 0)
    added->first = added->last;
  return text_index_add (added->store, added->last, chunk->size, bytes, error);
}

gboolean
store_text_add (Store *store, RunId run, TextPack *pack, GError **error)
{
  AddedChunks added = { store };
  if (!text_pack_read (pack, add_chunk, &added, error))
    return FALSE;

  const TextFile *file = text_pack_file (pack);
  return added.first == 0
         || db_run (store, error,
                    "INSERT INTO text_files (run, kind, name, bytes, first_chunk, last_chunk)"
                    " VALUES (?, ?, ?, ?, ?, ?)",
                    DB_INT (run), DB_INT (file->kind), DB_TEXT (file->name), DB_INT (file->bytes),
                    DB_INT (added.first), DB_INT (added.last));
}

static void
text_file_free (TextFile *file)
{
  g_free (file->name);
  g_free (file);
}

GPtrArray *
store_text_files (Store *store, RunId run, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func ((GDestroyNotify)text_file_free);
  g_autoptr (Query) query = db_query (
      store,
      "SELECT id, name, kind, bytes, first_chunk, last_chunk FROM text_files WHERE run = ? ORDER BY id",
      DB_INT (run));
  while (db_next (query))
    {
      TextFile file = { db_int (query, 0), g_strdup (db_text (query, 1)),
                        db_int (query, 2), db_int (query, 3),
                        db_int (query, 4), db_int (query, 5) };
      g_ptr_array_add (files, g_memdup2 (&file, sizeof file));
    }
  return db_finish (query, error) ? g_steal_pointer (&files) : NULL;
}

static void
decompressor_free (gpointer decompressor)
{
  ZSTD_freeDCtx (decompressor);
}

static ZSTD_DCtx *
thread_decompressor (void)
{
  static GPrivate key = G_PRIVATE_INIT (decompressor_free);
  if (g_private_get (&key) == NULL)
    g_private_set (&key, ZSTD_createDCtx ());
  return g_private_get (&key);
}

static char *
unpack (gconstpointer frame, gsize frame_size, const TextChunk *prefix, gsize *out_length)
{
  unsigned long long length = ZSTD_getFrameContentSize (frame, frame_size);
  if (length == 0 || length > CHUNK_MAX_SIZE)
    return NULL;
  g_autofree char *text = g_malloc (length);
  ZSTD_DCtx_refPrefix (thread_decompressor (), prefix->text, prefix->length);
  *out_length = ZSTD_decompressDCtx (thread_decompressor (), text, length, frame, frame_size);
  return *out_length == length && text[length - 1] == '\n' ? g_steal_pointer (&text) : NULL;
}

/* Fills @chunk, whose text is @out_text. That stays NULL if retention has taken the run meanwhile. */
static gboolean
load_chunk (Store *store, gint64 id, TextChunk *chunk, char **out_text, GError **error)
{
  TextChunk head = { chunk->file };
  g_autofree char *head_text = NULL;
  if (id == chunk->file->first_chunk + 1 && !load_chunk (store, id - 1, &head, &head_text, error))
    return FALSE;

  g_autoptr (Query) query =
      db_query (store, "SELECT first_line, last_line, frame FROM text_chunks WHERE id = ?", DB_INT (id));
  if (!db_next (query))
    return db_finish (query, error);

  gsize frame_size = 0;
  gconstpointer frame = db_blob (query, 2, &frame_size);
  chunk->first_line = db_int (query, 0);
  chunk->last_line = db_int (query, 1);
  chunk->text = *out_text = unpack (frame, frame_size, &head, &chunk->length);
  if (chunk->text == NULL)
    return fail (error, "the stored text of %s is damaged from line %" G_GINT64_FORMAT, chunk->file->name,
                 chunk->first_line);
  return db_finish (query, error);
}

gint64
text_chunk_line_number (const TextChunk *chunk, const char *line)
{
  gint64 number = chunk->first_line;
  for (const char *at = chunk->text; (at = memchr (at, '\n', line - at)) != NULL; at++)
    number++;
  return number;
}

typedef struct
{
  Store *store;
  TextChunkFunc func;
  gpointer data;
  gboolean stopped;
} ChunkWalk;

/* No query is open while the caller's function runs, so it is free to write. */
static gboolean
visit_chunk (ChunkWalk *walk, const TextFile *file, gint64 id, GError **error)
{
  TextChunk chunk = { file };
  g_autofree char *text = NULL;
  if (!load_chunk (walk->store, id, &chunk, &text, error))
    return FALSE;
  walk->stopped = text != NULL && !walk->func (&chunk, walk->data);
  return TRUE;
}

gboolean
store_text_walk_chunks (Store *store, RunId run, TextKind kinds, const TextSelection *selection,
                        TextChunkFunc func, gpointer data, GError **error)
{
  if (!text_selection_has_run (selection, run))
    return TRUE;
  g_autoptr (GPtrArray) files = store_text_files (store, run, error);
  if (files == NULL)
    return FALSE;

  ChunkWalk walk = { store, func, data };
  for (guint i = 0; i < files->len; i++)
    {
      const TextFile *file = files->pdata[i];
      for (gint64 chunk = file->first_chunk;
           (file->kind & kinds) && chunk <= file->last_chunk && !walk.stopped; chunk++)
        if (text_selection_has_chunk (selection, run, chunk) && !visit_chunk (&walk, file, chunk, error))
          return FALSE;
    }
  return TRUE;
}

gboolean
store_text_walk_file_chunks (Store *store, const TextFile *file, TextChunkFunc func, gpointer data,
                             GError **error)
{
  ChunkWalk walk = { store, func, data };
  for (gint64 chunk = file->first_chunk; chunk <= file->last_chunk && !walk.stopped; chunk++)
    if (!visit_chunk (&walk, file, chunk, error))
      return FALSE;
  return TRUE;
}

typedef struct
{
  gint64 first;
  gint64 last;
  TextLineFunc func;
  gpointer data;
} StoredLineWalk;

static gboolean
visit_lines (const TextChunk *chunk, gpointer data)
{
  const StoredLineWalk *walk = data;
  const char *end = chunk->text + chunk->length;
  TextLine line = { chunk->file, chunk->first_line, chunk->text };
  for (; line.text < end && line.number <= walk->last; line.number++)
    {
      /* The text is visit_chunk ()'s own copy, so its lines can be terminated in place. */
      char *feed = memchr (line.text, '\n', end - line.text);
      char *ending = feed - (feed > line.text && feed[-1] == '\r');
      *ending = '\0';
      line.length = ending - line.text;
      if (line.number >= walk->first && !walk->func (&line, walk->data))
        return FALSE;
      line.text = feed + 1;
    }
  return TRUE;
}

gboolean
store_text_walk (Store *store, RunId run, TextKind kinds, TextLineFunc func, gpointer data, GError **error)
{
  StoredLineWalk lines = { 1, G_MAXINT64, func, data };
  return store_text_walk_chunks (store, run, kinds, NULL, visit_lines, &lines, error);
}

gboolean
store_text_walk_file (Store *store, const TextFile *file, gint64 first, gint64 last, TextLineFunc func,
                      gpointer data, GError **error)
{
  g_autoptr (GArray) chunks =
      db_get_ints (store, error,
                   "SELECT id FROM text_chunks WHERE id BETWEEN ? AND ? AND last_line >= ? AND first_line <= "
                   "? ORDER BY id",
                   DB_INT (file->first_chunk), DB_INT (file->last_chunk), DB_INT (first), DB_INT (last));
  if (chunks == NULL)
    return FALSE;

  StoredLineWalk lines = { first, last, func, data };
  ChunkWalk walk = { store, visit_lines, &lines };
  for (guint i = 0; i < chunks->len && !walk.stopped; i++)
    if (!visit_chunk (&walk, file, g_array_index (chunks, gint64, i), error))
      return FALSE;
  return TRUE;
}
