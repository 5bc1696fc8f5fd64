/* Each byte value has a bit of its own, in any letter case. Three kinds of longer substring are hashed:
 *
 *   - every two and three bytes, in any letter case;
 *   - two bytes with a capital, exactly, since logs that never say ERROR are full of "error";
 *   - joints, the eight bytes around the end of each run of letters. Nearly every chunk has all the trigrams
 *     of a phrase of common words, or of a hexadecimal id.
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

#define BYTE_BITS 256

#define JOINT_LENGTH 8
#define JOINT_BATCH 1024

/* A phrase has few joints, so each takes several bits. Ids have many, and would fill the bitmap. */
#define BITS_PER_WORD_JOINT 4
#define BITS_PER_ID_JOINT 1

/* Enough of a literal to rule out nearly everything. Each further bit would cost a read. */
#define TELLING_LENGTH 40
#define SHORT_LITERAL 4

/* A byte for each bit and for each pair of bytes, so that the hot loop only stores. */
typedef struct
{
  guint8 bits[BITMAP_BITS];
  guint8 pairs[1 << 16];
} SeenGrams;

static inline guint
bit_of (guint64 gram)
{
  return BYTE_BITS + (guint)((((gram * GOLDEN_RATIO) >> 32) * (BITMAP_BITS - BYTE_BITS)) >> 32);
}

static inline gboolean
has_digit (guint64 joint)
{
  /* Digits, and the six signs after them, are the bytes from 0x30 to 0x3f. */
  guint64 high = (joint & 0xf0f0f0f0f0f0f0f0u) ^ 0x3030303030303030u;
  return ((high - 0x0101010101010101u) & ~high & 0x8080808080808080u) != 0;
}

static void
mark_joints (const guint64 *joints, gsize count, SeenGrams *seen)
{
  for (gsize i = 0; i < count; i++)
    {
      guint64 hash = joints[i];
      for (int bits = has_digit (hash) ? BITS_PER_ID_JOINT : BITS_PER_WORD_JOINT; bits > 0; bits--)
        {
          hash = (hash ^ hash >> 29) * GOLDEN_RATIO;
          seen->bits[bit_of (hash)] = 1;
        }
    }
}

/* From the third byte on. Joints are collected without a branch, which would be mispredicted at every word.
 */
static void
mark_trigrams_and_joints (const guchar *text, gsize length, SeenGrams *seen)
{
  guint64 window = text[0] << 8 | text[1];
  guint64 joints[JOINT_BATCH];
  guint letters = 0; /* a bit for each of the latest bytes */
  for (gsize start = 2; start < length; start += JOINT_BATCH)
    {
      gsize count = 0;
      for (gsize i = start; i < MIN (length, start + JOINT_BATCH); i++)
        {
          window = window << 8 | text[i];
          letters = letters << 1 | ((guint)(text[i] | 0x20) - 'a' < 26);
          joints[count] = window | CASE_BITS;
          seen->bits[bit_of (joints[count] & 0xffffff)] = 1;
          seen->pairs[window & 0xffff] = 1;
          count += ((letters & 0x18) == 0x10) & (i >= JOINT_LENGTH - 1);
        }
      mark_joints (joints, count, seen);
    }
}

static void
mark_byte (char byte, SeenGrams *seen)
{
  seen->bits[(guchar)g_ascii_tolower (byte)] = 1;
}

static void
mark_grams (const char *text, gsize length, gboolean with_case, SeenGrams *seen)
{
  if (length > 0)
    mark_byte (text[0], seen);
  if (length < 2)
    return;
  seen->pairs[(guchar)text[0] << 8 | (guchar)text[1]] = 1;
  mark_trigrams_and_joints ((const guchar *)text, length, seen);

  const guint8 *end = seen->pairs + sizeof seen->pairs;
  for (const guint8 *at = seen->pairs; (at = memchr (at, 1, end - at)) != NULL; at++)
    {
      guint pair = at - seen->pairs;
      mark_byte ((char)pair, seen);
      seen->bits[bit_of (((pair | CASE_BITS) & 0xffff) | FOLDED_PAIR)] = 1;
      if (with_case && (g_ascii_isupper (pair >> 8) || g_ascii_isupper (pair & 0xff)))
        seen->bits[bit_of (pair | EXACT_PAIR)] = 1;
    }
}

static gboolean
has_end_of (const SeenGrams *seen, const char *character)
{
  const guchar *end = (const guchar *)character + strlen (character);
  return seen->pairs[end[-2] << 8 | end[-1]];
}

void
text_bitmap_build (const char *text, gsize length, guint8 *bits)
{
  g_autofree SeenGrams *seen = g_new0 (SeenGrams, 1);
  mark_grams (text, length, TRUE, seen);
  for (gsize i = 0; i < BITMAP_SIZE; i++)
    {
      const guint8 *s = seen->bits + 8 * i;
      bits[i] = s[0] | s[1] << 1 | s[2] << 2 | s[3] << 3 | s[4] << 4 | s[5] << 5 | s[6] << 6 | s[7] << 7;
    }
  if (has_end_of (seen, PATTERN_KELVIN_SIGN) || has_end_of (seen, PATTERN_LONG_S))
    memset (bits, 0xff, BITMAP_SIZE);
}

GArray *
text_bitmap_bits_of (const char *literal, gboolean exact_case)
{
  g_autofree SeenGrams *seen = g_new0 (SeenGrams, 1);
  mark_grams (literal, strnlen (literal, TELLING_LENGTH), exact_case, seen);
  GArray *bits = g_array_new (FALSE, FALSE, sizeof (guint));
  /* The single bytes of a longer literal would be more to read, and rule out next to nothing. */
  for (guint bit = strlen (literal) > SHORT_LITERAL ? BYTE_BITS : 0; bit < BITMAP_BITS; bit++)
    if (seen->bits[bit])
      g_array_append_val (bits, bit);
  return bits;
}
