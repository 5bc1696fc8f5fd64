/* What db/text.c needs to move a TextPack into the database. */
#pragma once

#include "bot/ports/store_text.h"
#include "db/text_bitmap.h"

/* A chunk ends at the first line end after this many bytes. */
#define CHUNK_SIZE ((gsize)64 << 10)
#define CHUNK_MAX_SIZE (CHUNK_SIZE + TEXT_MAX_LINE + sizeof TEXT_CUT_MARK)

typedef struct
{
  gint64 first_line;
  gint64 last_line;
  gsize size; /* before compression */
  gsize frame_size;
} PackedChunk;

/* @bytes holds the bitmap, and then the frame. */
typedef gboolean (*PackedChunkFunc) (const PackedChunk *chunk, const guint8 *bytes, gpointer data,
                                     GError **error);

/* Finishes @pack and calls @func for each chunk, until one fails. */
gboolean text_pack_read (TextPack *pack, PackedChunkFunc func, gpointer data, GError **error);

/* Its name, kind and size. */
const TextFile *text_pack_file (const TextPack *pack);
