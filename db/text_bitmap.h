/* The index of a piece of text: a Bloom filter of its short substrings. Part of the stored format. */
#pragma once

#include <glib.h>

/* As large as fits in one of SQLite's pages. */
#define BITMAP_SIZE ((gsize)3968)
#define BITMAP_BITS (BITMAP_SIZE * 8)

/* Fills the BITMAP_SIZE bytes at @bits. */
void text_bitmap_build (const char *text, gsize length, guint8 *bits);

/* The guint numbers of bits that are set for any text that holds @literal. */
GArray *text_bitmap_bits_of (const char *literal, gboolean exact_case);

static inline gboolean
bit_is_set (const guint8 *bits, gsize number)
{
  return (bits[number / 8] >> number % 8) & 1;
}

static inline void
bit_set (guint8 *bits, gsize number)
{
  bits[number / 8] |= 1 << number % 8;
}
