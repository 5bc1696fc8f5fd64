/* Three kinds of substring are hashed:
 *
 *   - every two and three bytes, in any letter case;
 *   - two bytes with a capital, exactly, since logs that never say ERROR are full of "error";
 *   - the eight bytes around the end of each word, since every chunk has all the trigrams of a phrase made of
 *     common words. Those with digits are left out: ids and times would fill the bitmap.
 */
#include "db/text_bitmap.h"

#include "bot/search/pattern.h"

#include <string.h>

/* Folds letter case. It also folds some punctuation together, which costs little. */
#define CASE_BITS 0x2020202020202020u
#define GOLDEN_RATIO 0x9e3779b97f4a7c15u

/* Keeps the kinds apart, above the bytes of a short substring. */
#define FOLDED_PAIR (1u << 24)
#define EXACT_PAIR (2u << 24)

#define JOINT_LENGTH 8
/* A phrase has few joints, so each takes several bits. */
#define BITS_PER_JOINT 4

/* Enough of a literal to rule out nearly everything. Each further bit would cost a read. */
#define TELLING_LENGTH 40

static inline guint
bit_of (guint64 gram)
{
  return (guint)((((gram * GOLDEN_RATIO) >> 32) * BITMAP_BITS) >> 32);
}

static void
mark_joint (guint64 joint, guint8 *seen)
{
  for (int i = 0; i < BITS_PER_JOINT; i++)
    {
      joint = (joint ^ joint >> 29) * GOLDEN_RATIO;
      seen[bit_of (joint)] = 1;
    }
}

/* @seen has a byte for each bit, so that this loop only stores. */
static void
mark_grams (const char *text, gsize length, gboolean with_case, guint8 *seen)
{
  /* The latest bytes, and a bit for each of them. The start counts as digits, so no joint reaches over it. */
  guint64 window = 0;
  guint letters = 0, capitals = 0, digits = G_MAXUINT;
  for (gsize i = 0; i < length; i++)
    {
      window = window << 8 | (guchar)text[i];
      letters = letters << 1 | g_ascii_isalpha (text[i]);
      capitals = capitals << 1 | g_ascii_isupper (text[i]);
      digits = digits << 1 | g_ascii_isdigit (text[i]);
      guint64 folded = window | CASE_BITS;
      if (i >= 2)
        seen[bit_of (folded & 0xffffff)] = 1;
      if (i >= 1)
        seen[bit_of ((folded & 0xffff) | FOLDED_PAIR)] = 1;
      if (i >= 1 && with_case && (capitals & 0x3) != 0)
        seen[bit_of ((window & 0xffff) | EXACT_PAIR)] = 1;
      if (((letters & 0x18) ^ 0x10) + (digits & ((1 << JOINT_LENGTH) - 1)) == 0)
        mark_joint (folded, seen);
    }
}

void
text_bitmap_build (const char *text, gsize length, guint8 *bits)
{
  if (memmem (text, length, PATTERN_KELVIN_SIGN, strlen (PATTERN_KELVIN_SIGN)) != NULL
      || memmem (text, length, PATTERN_LONG_S, strlen (PATTERN_LONG_S)) != NULL)
    {
      memset (bits, 0xff, BITMAP_SIZE);
      return;
    }

  guint8 seen[BITMAP_BITS] = { 0 };
  mark_grams (text, length, TRUE, seen);
  for (gsize i = 0; i < BITMAP_SIZE; i++)
    {
      const guint8 *s = seen + 8 * i;
      bits[i] = s[0] | s[1] << 1 | s[2] << 2 | s[3] << 3 | s[4] << 4 | s[5] << 5 | s[6] << 6 | s[7] << 7;
    }
}

GArray *
text_bitmap_bits_of (const char *literal, gboolean exact_case)
{
  guint8 seen[BITMAP_BITS] = { 0 };
  mark_grams (literal, strnlen (literal, TELLING_LENGTH), exact_case, seen);
  GArray *bits = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint bit = 0; bit < BITMAP_BITS; bit++)
    if (seen[bit])
      g_array_append_val (bits, bit);
  return bits;
}
