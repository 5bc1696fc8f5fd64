#include "db/frame.h"

#include <zstd.h>

/* Far above what is ever written: a frame that claims more is damaged. */
#define MAX_BYTES (1 << 30)

static void
context_free (gpointer context)
{
  ZSTD_freeCCtx (context);
}

static void
unpacker_free (gpointer context)
{
  ZSTD_freeDCtx (context);
}

GBytes *
frame_pack (gconstpointer bytes, gsize size)
{
  static GPrivate context = G_PRIVATE_INIT (context_free);
  if (g_private_get (&context) == NULL)
    g_private_set (&context, ZSTD_createCCtx ());

  gsize bound = ZSTD_compressBound (size);
  g_autofree gpointer buffer = g_malloc (bound);
  gsize packed =
      ZSTD_compressCCtx (g_private_get (&context), buffer, bound, bytes, size, ZSTD_CLEVEL_DEFAULT);
  g_assert (!ZSTD_isError (packed));
  return g_bytes_new (buffer, packed);
}

GByteArray *
frame_unpack (gconstpointer frame, gsize frame_size)
{
  static GPrivate context = G_PRIVATE_INIT (unpacker_free);
  if (g_private_get (&context) == NULL)
    g_private_set (&context, ZSTD_createDCtx ());

  unsigned long long size = ZSTD_getFrameContentSize (frame, frame_size);
  if (size > MAX_BYTES)
    return NULL;
  g_autoptr (GByteArray) bytes = g_byte_array_set_size (g_byte_array_new (), size);
  gsize unpacked = ZSTD_decompressDCtx (g_private_get (&context), bytes->data, size, frame, frame_size);
  return unpacked == size ? g_steal_pointer (&bytes) : NULL;
}
