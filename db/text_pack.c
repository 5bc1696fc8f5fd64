#include "db/text_pack.h"

#include "bot/util/error.h"

#include <gio/gio.h>
#include <string.h>
#include <zstd.h>

/* Short chunks leave more of their pages empty, so they get more effort. In full chunks, fewer and longer
 * matches unpack faster at about the same size. */
typedef struct
{
  int level;
  int min_match;
} Effort;
static const Effort full_chunk_effort = { 3, 6 }, short_chunk_effort = { 7, 4 };

/* A search leaves a run at its first match, and for a common pattern that is within the first lines. So the
 * first chunk is short. The second is compressed against it, which wins back most of the space. */
#define FIRST_CHUNK_SIZE ((gsize)2 << 10)

#define MAX_PACKED_IN_MEMORY ((gsize)2 << 20)

struct TextPack
{
  TextFile file;
  GString *text;    /* the chunk being filled */
  gsize line_start; /* where its unfinished line starts */
  gboolean cutting; /* that line is over the limit */
  gboolean has_cut_line;
  gint64 first_line;
  gint64 next_line;
  GBytes *head;         /* the first chunk's text, until the second is packed */
  GByteArray *packed;   /* PackedChunks, each followed by its bytes */
  GFileIOStream *spill; /* the ones before those */
  guint chunks;
  GError *error;
};

static void
compressor_free (gpointer compressor)
{
  ZSTD_freeCCtx (compressor);
}

static ZSTD_CCtx *
thread_compressor (void)
{
  static GPrivate key = G_PRIVATE_INIT (compressor_free);
  if (g_private_get (&key) == NULL)
    g_private_set (&key, ZSTD_createCCtx ());
  return g_private_get (&key);
}

TextPack *
text_pack_new (const char *file, TextKind kind)
{
  TextPack *pack = g_new0 (TextPack, 1);
  pack->file = (TextFile){ .name = g_strdup (file), .kind = kind };
  pack->text = g_string_new (NULL);
  pack->packed = g_byte_array_new ();
  pack->first_line = pack->next_line = 1;
  return pack;
}

void
text_pack_free (TextPack *pack)
{
  g_free (pack->file.name);
  if (pack->text != NULL)
    g_string_free (pack->text, TRUE);
  g_bytes_unref (pack->head);
  g_byte_array_unref (pack->packed);
  g_clear_object (&pack->spill);
  g_clear_error (&pack->error);
  g_free (pack);
}

static gboolean
spill (TextPack *pack, GError **error)
{
  if (pack->spill == NULL)
    {
      g_autoptr (GFile) file = g_file_new_tmp (NULL, &pack->spill, error);
      if (file == NULL || !g_file_delete (file, NULL, error))
        return FALSE;
    }
  return g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (pack->spill)),
                                    pack->packed->data, pack->packed->len, NULL, NULL, error);
}

static void
spill_packed (TextPack *pack)
{
  if (pack->error == NULL && !spill (pack, &pack->error))
    g_prefix_error (&pack->error, "cannot keep %s in %s: ", pack->file.name, g_get_tmp_dir ());
  g_byte_array_set_size (pack->packed, 0);
}

static gsize
compress (TextPack *pack, guint8 *frame, gsize room)
{
  ZSTD_CCtx *compressor = thread_compressor ();
  Effort effort = pack->text->len >= CHUNK_SIZE ? full_chunk_effort : short_chunk_effort;
  ZSTD_CCtx_setParameter (compressor, ZSTD_c_compressionLevel, effort.level);
  ZSTD_CCtx_setParameter (compressor, ZSTD_c_minMatch, effort.min_match);

  g_autoptr (GBytes) head = g_steal_pointer (&pack->head);
  if (head != NULL)
    ZSTD_CCtx_refPrefix (compressor, g_bytes_get_data (head, NULL), g_bytes_get_size (head));
  if (pack->chunks == 0)
    pack->head = g_bytes_new (pack->text->str, pack->text->len);

  gsize size = ZSTD_compress2 (compressor, frame, room, pack->text->str, pack->text->len);
  /* With enough room it can only lack memory, which GLib treats as fatal too. */
  if (ZSTD_isError (size))
    g_error ("cannot compress %s: %s", pack->file.name, ZSTD_getErrorName (size));
  return size;
}

static void
pack_chunk (TextPack *pack)
{
  GString *text = pack->text;
  for (char *nul = text->str; (nul = rawmemchr (nul, '\0')) < text->str + text->len;)
    *nul = ' ';

  gsize room = ZSTD_compressBound (text->len);
  g_autofree guint8 *bytes = g_malloc (BITMAP_SIZE + room);
  text_bitmap_build (text->str, text->len, bytes);
  PackedChunk chunk = { pack->first_line, pack->next_line - 1, text->len,
                        compress (pack, bytes + BITMAP_SIZE, room) };

  g_byte_array_append (pack->packed, (const guint8 *)&chunk, sizeof chunk);
  g_byte_array_append (pack->packed, bytes, BITMAP_SIZE + chunk.frame_size);
  pack->chunks++;
  pack->file.bytes += (gint64)text->len;
  if (pack->packed->len > MAX_PACKED_IN_MEMORY)
    spill_packed (pack);
}

static void
end_chunk (TextPack *pack)
{
  if (pack->text->len > 0)
    pack_chunk (pack);
  g_string_truncate (pack->text, 0);
  pack->line_start = 0;
  pack->first_line = pack->next_line;
}

static void
extend_line (TextPack *pack, const char *bytes, gsize length)
{
  if (pack->cutting)
    return;
  gsize room = TEXT_MAX_LINE - (pack->text->len - pack->line_start);
  g_string_append_len (pack->text, bytes, (gssize)MIN (length, room));
  pack->cutting = length > room;
  pack->has_cut_line |= pack->cutting;
  if (pack->cutting)
    g_string_append (pack->text, TEXT_CUT_MARK);
}

static void
end_line (TextPack *pack)
{
  g_string_append_c (pack->text, '\n');
  pack->line_start = pack->text->len;
  pack->cutting = FALSE;
  pack->next_line++;
  if (pack->text->len >= (pack->chunks == 0 ? FIRST_CHUNK_SIZE : CHUNK_SIZE))
    end_chunk (pack);
}

void
text_pack_write (TextPack *pack, const char *bytes, gsize length)
{
  const char *end = bytes + length;
  for (const char *feed; bytes < end && (feed = memchr (bytes, '\n', end - bytes)) != NULL; bytes = feed + 1)
    {
      extend_line (pack, bytes, feed - bytes);
      end_line (pack);
    }
  if (bytes < end)
    extend_line (pack, bytes, end - bytes);
}

void
text_pack_write_line (TextPack *pack, const char *line, gssize length)
{
  text_pack_write (pack, line, length < 0 ? strlen (line) : (gsize)length);
  end_line (pack);
}

void
text_pack_skip_lines (TextPack *pack, gint64 count)
{
  if (pack->text->len > pack->line_start)
    end_line (pack);
  end_chunk (pack);
  pack->first_line = pack->next_line += count;
}

void
text_pack_finish (TextPack *pack)
{
  if (pack->text == NULL)
    return;
  text_pack_skip_lines (pack, 0);
  g_string_free (g_steal_pointer (&pack->text), TRUE);
  if (pack->spill != NULL)
    spill_packed (pack);
}

static GInputStream *
open_packed (TextPack *pack, GError **error)
{
  if (pack->error != NULL)
    return fail_null (error, "%s", pack->error->message);
  if (pack->spill == NULL)
    return g_memory_input_stream_new_from_data (pack->packed->data, pack->packed->len, NULL);
  if (!g_seekable_seek (G_SEEKABLE (pack->spill), 0, G_SEEK_SET, NULL, error))
    return NULL;
  return g_object_ref (g_io_stream_get_input_stream (G_IO_STREAM (pack->spill)));
}

static gboolean
read_exactly (GInputStream *stream, void *buffer, gsize size, GError **error)
{
  gsize read = 0;
  if (!g_input_stream_read_all (stream, buffer, size, &read, NULL, error))
    return FALSE;
  return read == size || fail (error, "a temporary file in %s was cut short", g_get_tmp_dir ());
}

gboolean
text_pack_read (TextPack *pack, PackedChunkFunc func, gpointer data, GError **error)
{
  text_pack_finish (pack);
  g_autoptr (GInputStream) stream = open_packed (pack, error);
  if (stream == NULL)
    return FALSE;

  for (guint i = 0; i < pack->chunks; i++)
    {
      PackedChunk chunk;
      if (!read_exactly (stream, &chunk, sizeof chunk, error))
        return FALSE;
      gsize size = BITMAP_SIZE + chunk.frame_size;
      g_autofree guint8 *bytes = g_malloc (size);
      if (!read_exactly (stream, bytes, size, error) || !func (&chunk, bytes, data, error))
        return FALSE;
    }
  return TRUE;
}

const TextFile *
text_pack_file (const TextPack *pack)
{
  return &pack->file;
}

gboolean
text_pack_has_cut_line (const TextPack *pack)
{
  return pack->has_cut_line;
}
