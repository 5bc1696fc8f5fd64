#include "db/text_bitmap.h"

#include "bot/search/pattern.h"

#include <string.h>

#define BITMAP_MAX_BITS (BITMAP_MAX_SIZE * 8)

/* A bitmap is halved for as long as no more than this share of its bits would be set. */
#define MAX_FILL 0.4

/* Folds letter case. It also folds some punctuation together, which only costs a little selectivity. */
#define CASE_BITS 0x202020u
#define TRIGRAM_MASK 0xffffffu
#define GOLDEN_RATIO 0x9e3779b1u

typedef struct
{
  guint8 row;
  guint8 column;
  guint8 mask;
} Probe;

struct TextFilter
{
  GPtrArray *clauses; /* arrays of literals, each a GArray of Probes */
};

/* @window ends in the trigram's three bytes. */
static inline guint
bit_of (guint32 window)
{
  guint32 hash = ((window | CASE_BITS) & TRIGRAM_MASK) * GOLDEN_RATIO;
  return (guint)(((guint64)hash * BITMAP_MAX_BITS) >> 32);
}

static gsize
fold (guint8 *bits)
{
  gsize size = BITMAP_MAX_SIZE;
  for (gsize half = size / 2; half >= BITMAP_ROW_SIZE; size = half, half /= 2)
    {
      guint set = 0;
      for (gsize i = 0; i < half; i++)
        set += __builtin_popcount (bits[i] | bits[half + i]);
      if (set > MAX_FILL * 8 * (double)half)
        break;
      for (gsize i = 0; i < half; i++)
        bits[i] |= bits[half + i];
    }
  return size;
}

static gboolean
holds (const char *text, gsize length, const char *character)
{
  for (const char *at = text; (at = memchr (at, *character, text + length - at)) != NULL; at++)
    if (strncmp (at, character, MIN (strlen (character), (gsize)(text + length - at))) == 0)
      return TRUE;
  return FALSE;
}

gsize
text_bitmap_build (const char *text, gsize length, guint8 *bits)
{
  if (holds (text, length, PATTERN_KELVIN_SIGN) || holds (text, length, PATTERN_LONG_S))
    {
      memset (bits, 0xff, BITMAP_ROW_SIZE);
      return BITMAP_ROW_SIZE;
    }

  /* A byte for each bit, so that the hot loop only stores. */
  guint8 seen[BITMAP_MAX_BITS] = { 0 };
  guint32 window = 0;
  for (gsize i = 0; i < length; i++)
    {
      window = window << 8 | (guchar)text[i];
      seen[bit_of (window)] = 1;
    }
  for (gsize i = 0; i < BITMAP_MAX_SIZE; i++)
    {
      const guint8 *s = seen + 8 * i;
      bits[i] = s[0] | s[1] << 1 | s[2] << 2 | s[3] << 3 | s[4] << 4 | s[5] << 5 | s[6] << 6 | s[7] << 7;
    }
  return fold (bits);
}

static GArray *
probes_of (const char *literal)
{
  GArray *probes = g_array_new (FALSE, FALSE, sizeof (Probe));
  guint32 window = 0;
  for (gsize i = 0; literal[i] != '\0'; i++)
    {
      window = window << 8 | (guchar)literal[i];
      guint bit = bit_of (window);
      Probe probe = { bit / 8 / BITMAP_ROW_SIZE, bit / 8 % BITMAP_ROW_SIZE, 1 << bit % 8 };
      if (i >= 2)
        g_array_append_val (probes, probe);
    }
  return probes;
}

TextFilter *
text_filter_new (GPtrArray *clauses)
{
  TextFilter *filter = g_new0 (TextFilter, 1);
  filter->clauses = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < clauses->len; i++)
    {
      GPtrArray *literals = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
      for (char **literal = clauses->pdata[i]; *literal != NULL; literal++)
        g_ptr_array_add (literals, probes_of (*literal));
      g_ptr_array_add (filter->clauses, literals);
    }
  return filter;
}

void
text_filter_free (TextFilter *filter)
{
  g_ptr_array_unref (filter->clauses);
  g_free (filter);
}

static gboolean
may_hold (const GArray *probes, const guint8 *bits, gsize rows)
{
  for (guint i = 0; i < probes->len; i++)
    {
      const Probe *probe = &g_array_index (probes, Probe, i);
      if (!(bits[(probe->row & (rows - 1)) * BITMAP_ROW_SIZE + probe->column] & probe->mask))
        return FALSE;
    }
  return TRUE;
}

static gboolean
may_hold_any (const GPtrArray *literals, const guint8 *bits, gsize rows)
{
  for (guint i = 0; i < literals->len; i++)
    if (may_hold (literals->pdata[i], bits, rows))
      return TRUE;
  return FALSE;
}

gboolean
text_filter_passes (const TextFilter *filter, const guint8 *bits, gsize size)
{
  /* A damaged bitmap rules nothing out. */
  gsize rows = size / BITMAP_ROW_SIZE;
  for (guint i = 0; rows > 0 && i < filter->clauses->len; i++)
    if (!may_hold_any (filter->clauses->pdata[i], bits, rows))
      return FALSE;
  return TRUE;
}
