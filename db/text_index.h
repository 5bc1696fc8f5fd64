/* The index of stored text, for db/text.c. */
#pragma once

#include "bot/ports/store_text.h"
#include "db/text_bitmap.h"

/* Also in the triggers of the schema. */
#define SEGMENT_GROUPS 1024

/* A slice holds one bit of each of a segment's bitmaps. A row of text_slices is as large as a bitmap. */
#define SLICE_SIZE ((gsize)SEGMENT_GROUPS / 8)
#define SLICES_PER_ROW (BITMAP_SIZE / SLICE_SIZE)

/* Indexes the newest chunk, of @size bytes before compression. */
gboolean text_index_add (Store *store, gint64 chunk, gsize size, const guint8 *bits, GError **error);

/* A NULL @selection has everything. */
gboolean text_selection_has_run (const TextSelection *selection, RunId run);
gboolean text_selection_has_chunk (const TextSelection *selection, RunId run, gint64 chunk);
