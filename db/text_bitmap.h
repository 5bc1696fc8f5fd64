/* The index of a chunk of text: one bit for each hashed, case-folded trigram. Part of the stored format. */
#pragma once

#include "bot/ports/store_text.h"

/* A bitmap is a power of two of rows. With 63 bytes in a row, whole bitmaps and their record headers fill
 * SQLite's pages; with 64, half of each page would stay empty. */
#define BITMAP_ROW_SIZE ((gsize)63)
#define BITMAP_MAX_ROWS 64
#define BITMAP_MAX_SIZE (BITMAP_ROW_SIZE * BITMAP_MAX_ROWS)

/* Fills @bits, of BITMAP_MAX_SIZE bytes, and returns how many of them this text needs. */
gsize text_bitmap_build (const char *text, gsize length, guint8 *bits);

gboolean text_filter_passes (const TextFilter *filter, const guint8 *bits, gsize size);
