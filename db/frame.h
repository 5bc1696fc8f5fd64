/* A value as one zstd frame, as it is kept in a BLOB. */
#pragma once

#include <glib.h>

GBytes *frame_pack (gconstpointer bytes, gsize size);

/* NULL if the frame is damaged. */
GByteArray *frame_unpack (gconstpointer frame, gsize frame_size);

#define DB_FRAME(frame) DB_BLOB (g_bytes_get_data (frame, NULL), g_bytes_get_size (frame))
