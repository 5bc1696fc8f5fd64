#include "bot/text/baseline.h"

#include "bot/text/stop_words.h"

#include <string.h>

#define BLANK "*"

/* A token is a variable once so many lines differ in it alone, and agree in so many other words. */
#define MIN_FILLINGS 3
#define MIN_FIXED_WORDS 3
#define MAX_TOKENS 40

#define GUESSES 3 /* at an entry's place, after which it is a few steps away */

/* An entry is a hash, with a count of runs in place of its low bits. The first is the number of runs. */
#define COUNT_MASK G_GUINT64_CONSTANT (0xff)

struct Baseline
{
  GBytes *entries; /* guint64, sorted after the first */
};

/* Normalising leaves a bare number only where it is an error code. */
static gboolean
is_blank (const char *token, gsize length)
{
  gsize digits = 0;
  for (gsize i = 0; i < length; i++)
    {
      if (token[i] == '<' && g_ascii_islower (token[i + 1]))
        return TRUE;
      digits += g_ascii_isdigit (token[i]);
    }
  return digits > 0 && digits + (token[length - 1] == ':' || token[length - 1] == '.') < length;
}

static gboolean
ends_token (char c)
{
  static const gboolean ends[256] = {
    ['\0'] = 1, [' '] = 1, [','] = 1, [';'] = 1, ['('] = 1,  [')'] = 1, ['['] = 1,
    [']'] = 1,  ['{'] = 1, ['}'] = 1, ['"'] = 1, ['\''] = 1, ['='] = 1, ['|'] = 1
  };
  return ends[(guchar)c];
}

void
line_pattern (const char *normalised, GString *out)
{
  char *end = g_string_set_size (out, strlen (normalised) + 1)->str;
  gboolean after_blank = FALSE;
  for (const char *token = normalised; *token != '\0';)
    {
      gsize length = 0;
      for (; !ends_token (token[length]); length++)
        end[length] = token[length];
      if (length > 0)
        {
          gboolean blank = is_blank (token, length);
          if (!blank)
            end = stpcpy (end + length, " ");
          else if (!after_blank)
            end = stpcpy (end, BLANK " ");
          after_blank = blank;
        }
      token += MAX (length, 1);
    }
  g_string_truncate (out, end - out->str);
}

typedef struct
{
  guint64 whole;
  guint n_holes;
  guint64 holes[MAX_TOKENS]; /* of the pattern without one of its tokens */
} Hashes;

static guint64
mix (guint64 hash)
{
  hash = (hash ^ hash >> 31) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* Every token of a pattern has a space after it. */
static guint64
hash_token (const char *token, guint place, const char **out_end)
{
  guint64 hash = DIGEST_START + place;
  for (; *token != ' ' && *token != '\0'; token++)
    hash = digest_step (hash, *token);
  *out_end = token;
  return mix (hash);
}

static guint64
hash_whole (const char *pattern)
{
  guint64 whole = 0;
  for (guint place = 0; *pattern != '\0'; place++, pattern++)
    whole += hash_token (pattern, place, &pattern);
  return whole;
}

/* The hash is a sum over the tokens and their places, so leaving one out is a subtraction. */
static void
hash_pattern (const char *pattern, gsize length, Hashes *out)
{
  guint count = 0, words = 0;
  out->whole = out->n_holes = 0;
  for (const char *token = pattern, *end; token < pattern + length; token = end + 1, count++)
    {
      guint64 hash = hash_token (token, count, &end);
      out->whole += hash;
      words += g_ascii_isalpha (*token);
      /* An outcome is no variable: FAILED must be news however many other words passing runs put there. */
      gsize letters = 0;
      while (g_ascii_isalpha (token[letters]))
        letters++;
      if (out->n_holes < MAX_TOKENS && !g_ascii_isdigit (*token)
          && !(stop_word_usage (token, letters) & USAGE_FAULT))
        out->holes[out->n_holes++] = hash - mix (count + 1);
    }
  out->n_holes = words > MIN_FIXED_WORDS ? out->n_holes : 0;
  for (guint i = 0; i < out->n_holes; i++)
    out->holes[i] = out->whole - out->holes[i];
}

typedef struct
{
  guint64 hash;
  guint64 runs; /* a bit for each */
} Seen;

static int
hash_compare (gconstpointer a, gconstpointer b)
{
  guint64 first = *(const guint64 *)a, second = *(const guint64 *)b;
  return (first > second) - (first < second);
}

/* Adds an entry for each hash that @seen has at least @least times. */
static void
add_entries (GArray *entries, GArray *seen, guint least)
{
  g_array_sort (seen, hash_compare);
  for (guint first = 0, end = 0; first < seen->len; first = end)
    {
      Seen sum = g_array_index (seen, Seen, first);
      for (; end < seen->len && g_array_index (seen, Seen, end).hash == sum.hash; end++)
        sum.runs |= g_array_index (seen, Seen, end).runs;
      guint64 entry = (sum.hash & ~COUNT_MASK) | __builtin_popcountll (sum.runs);
      if (end - first >= least)
        g_array_append_val (entries, entry);
    }
}

static gsize
pattern_length (const char *pattern)
{
  return strchr (pattern, '\n') - pattern;
}

static guint
pattern_hash (gconstpointer pattern)
{
  gsize length = pattern_length (pattern);
  guint64 hash = length;
  for (gsize i = 0; i < length; i += sizeof hash)
    {
      guint64 bytes = 0;
      if (length >= sizeof bytes)
        memcpy (&bytes, (const char *)pattern + MIN (i, length - sizeof bytes), sizeof bytes);
      else
        memcpy (&bytes, pattern, length);
      hash = mix (hash + bytes);
    }
  return hash;
}

static gboolean
pattern_equal (gconstpointer a, gconstpointer b)
{
  return strncmp (a, b, pattern_length (a) + 1) == 0;
}

Baseline *
baseline_learn (const GPtrArray *runs)
{
  G_STATIC_ASSERT (sizeof (gpointer) >= sizeof (guint64));
  g_autoptr (GHashTable) patterns = g_hash_table_new (pattern_hash, pattern_equal);
  for (guint i = 0; i < MIN (runs->len, 64); i++)
    for (char *line = runs->pdata[i], *end; (end = strchr (line, '\n')) != NULL; line = end + 1)
      g_hash_table_insert (
          patterns, line,
          GSIZE_TO_POINTER (GPOINTER_TO_SIZE (g_hash_table_lookup (patterns, line)) | (gsize)1 << i));

  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Seen));
  g_autoptr (GArray) holes = g_array_new (FALSE, FALSE, sizeof (Seen));
  GHashTableIter iter;
  g_hash_table_iter_init (&iter, patterns);
  for (gpointer pattern, bits; g_hash_table_iter_next (&iter, &pattern, &bits);)
    {
      Hashes hashes;
      hash_pattern (pattern, pattern_length (pattern), &hashes);
      g_array_append_vals (lines, &(Seen){ hashes.whole, GPOINTER_TO_SIZE (bits) }, 1);
      for (guint i = 0; i < hashes.n_holes; i++)
        g_array_append_vals (holes, &(Seen){ hashes.holes[i], GPOINTER_TO_SIZE (bits) }, 1);
    }

  GArray *entries = g_array_new (FALSE, FALSE, sizeof (guint64));
  add_entries (entries, lines, 1);
  add_entries (entries, holes, MIN_FILLINGS);
  g_array_sort (entries, hash_compare);
  g_array_prepend_vals (entries, &(guint64){ MIN (runs->len, 64) }, 1);
  gsize size = entries->len * sizeof (guint64);
  g_autoptr (GBytes) bytes = g_bytes_new_take (g_array_free (entries, FALSE), size);
  return baseline_from_bytes (bytes);
}

void
baseline_free (Baseline *baseline)
{
  g_bytes_unref (baseline->entries);
  g_free (baseline);
}

GBytes *
baseline_to_bytes (const Baseline *baseline)
{
  return g_bytes_ref (baseline->entries);
}

Baseline *
baseline_from_bytes (GBytes *bytes)
{
  Baseline *baseline = g_new (Baseline, 1);
  baseline->entries = g_bytes_ref (bytes);
  return baseline;
}

guint
baseline_runs (const Baseline *baseline)
{
  gsize size = 0;
  const guint64 *entries = g_bytes_get_data (baseline->entries, &size);
  return size >= sizeof *entries ? entries[0] : 0;
}

/* Hashes are spread evenly, so each look at an entry tells about how far away the wanted one is. */
static guint
count_of (const Baseline *baseline, guint64 hash)
{
  gsize size = 0;
  const guint64 *entries = g_bytes_get_data (baseline->entries, &size);
  gint64 last = (gint64)(size / sizeof *entries) - 1, at = 1;
  if (last < 1)
    return 0;
  hash &= ~COUNT_MASK;
  for (int i = 0; i < GUESSES; i++)
    {
      gint64 distance = ((gint64)(hash >> 32) - (gint64)(entries[at] >> 32)) * last / ((gint64)1 << 32);
      at = CLAMP (at + distance, 1, last);
    }
  while (at > 1 && entries[at] > hash)
    at--;
  while (at < last && entries[at] < hash)
    at++;
  return (entries[at] & ~COUNT_MASK) == hash ? entries[at] & COUNT_MASK : 0;
}

/* It stops looking once it has found @enough. */
static guint
count_up_to (const Baseline *baseline, const char *normalised, guint enough)
{
  if (baseline_runs (baseline) == 0)
    return 0;
  g_autoptr (GString) pattern = g_string_sized_new (strlen (normalised) + 1);
  line_pattern (normalised, pattern);
  guint count = count_of (baseline, hash_whole (pattern->str));
  if (count >= enough)
    return count;
  Hashes hashes;
  hash_pattern (pattern->str, pattern->len, &hashes);
  for (guint i = 0; count < enough && i < hashes.n_holes; i++)
    {
      guint alike = count_of (baseline, hashes.holes[i]);
      count = MAX (count, alike);
    }
  return count;
}

guint
baseline_count (const Baseline *baseline, const char *normalised)
{
  return count_up_to (baseline, normalised, baseline_runs (baseline));
}

gboolean
baseline_reaches (const Baseline *baseline, const char *normalised, guint least)
{
  return count_up_to (baseline, normalised, least) >= least;
}
