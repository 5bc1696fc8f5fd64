/* The prefilters never lose a line that plain PCRE2 matches: random patterns, each with lines written to
 * fit it, go through the scanner and the chunk bitmaps. PROPERTY_ROUNDS=N runs more seeds. */
#include "bot/search/scanner.h"
#include "db/text_bitmap.h"

#include <pcre2.h>
#include <string.h>

#define DEFAULT_ROUNDS 600
#define PATTERNS_PER_ROUND 12
#define MAX_DEPTH 2

#define PICK(rand, table) ((table)[g_rand_int_range (rand, 0, G_N_ELEMENTS (table))])

/* A piece of a pattern, and a text that it probably matches. */
static const char *const atoms[][2] = {
  { "task", "task" },
  { "fail", "fail" },
  { "Pods", "Pods" },
  { "error ", "error " },
  { "kiss", "kiss" },
  { "timeout", "timeout" },
  { "ab", "ab" },
  { "a", "a" },
  { "-", "-" },
  { "caf\xc3\xa9", "caf\xc3\xa9" },
  { "\xc3\x89", "\xc3\xa9" },
  { PATTERN_KELVIN_SIGN, "k" },
  { ".", "x" },
  { ".", "\xc3\xa9" },
  { "\\.", "." },
  { "\\\\", "\\" },
  { "\\d", "7" },
  { "\\D", "z" },
  { "\\w", "_" },
  { "\\W", "\xe2\x80\x9c" },
  { "\\s", "\t" },
  { "\\S", "s" },
  { "\\h", " " },
  { "\\N", "n" },
  { "\\R", "\v" },
  { "\\X", "e" },
  { "\\x41", "A" },
  { "\\x{6b}", "k" },
  { "\\x9", "\t" },
  { "\\101", "A" },
  { "\\o{101}", "A" },
  { "\\cI", "\t" },
  { "\\pL", "q" },
  { "\\p{Lu}", "Q" },
  { "\\N{U+41}", "A" },
  { "[a-f]", "c" },
  { "[^a]", "A" },
  { "[]abcd]", "]" },
  { "[^]abcd]", "z" },
  { "[\\]|abcd]", "|" },
  { "[[:digit:]abcd]", "3" },
  { "[[abcd]", "[" },
  { "[\\Q]\\Eabcd]", "]" },
  { "[(|]", "(" },
  { "\\Qa|b(c\\E", "a|b(c" },
  { "\\Qx\\\\E", "x\\" },
  { "\\E", "" },
  { "\\Q\\E", "" },
  { "{", "{" },
  { "x{,2}", "x{,2}" },
  { "{a}", "{a}" },
  { "]", "]" },
  { "^", "" },
  { "$", "" },
  { "\\b", "" },
  { "\\B", "" },
  { "\\A", "" },
  { "\\z", "" },
  { "\\K", "" },
  { "(?i)", "" },
  { "(?-i)", "" },
  { "(?s)", "" },
  { "(?x) ", "" },
  { "(?#note)", "" },
  { "(*ACCEPT)", "" },
  { "(pods)\\1", "podspods" },
  { "(x)\\g{-1}", "xx" },
  { "(y)(?-1)", "yy" },
  { "(?!never)", "" },
  { "(?<!never)", "" },
  { "(?=pods)p", "pods" },
  { "(?(?=a)abcd|efgh)", "efgh" },
};
#define PLAIN_ATOMS 8

static const char *const groups[] = { "(", "(?:", "(?i:", "(?-i:", "(?>", "(?|", "(?<name>", "(?J)(?P<n>" };

static const struct
{
  const char *mark;
  int min, max;
} repeats[] = {
  { "?", 0, 1 },   { "*", 0, 3 },     { "+", 1, 3 },         { "*?", 0, 2 },
  { "++", 1, 2 },  { "??", 0, 1 },    { "{2}", 2, 2 },       { "{0,2}", 0, 2 },
  { "{0}", 0, 0 }, { "{2,}?", 2, 3 }, { "{33,34}", 33, 34 }, { "{1}", 1, 1 },
};

static void write_choice (GRand *rand, int depth, GString *regex, GString *sample);

static void
write_item (GRand *rand, int depth, GString *regex, GString *sample)
{
  g_autoptr (GString) once = g_string_new (NULL);
  if (depth < MAX_DEPTH && g_rand_int_range (rand, 0, 5) == 0)
    {
      g_string_append (regex, PICK (rand, groups));
      write_choice (rand, depth + 1, regex, once);
      g_string_append_c (regex, ')');
    }
  else
    {
      int atom = g_rand_int_range (rand, 0, g_rand_boolean (rand) ? PLAIN_ATOMS : G_N_ELEMENTS (atoms));
      g_string_append (regex, atoms[atom][0]);
      g_string_append (once, atoms[atom][1]);
    }

  int count = 1;
  if (g_rand_int_range (rand, 0, 4) == 0)
    {
      int repeat = g_rand_int_range (rand, 0, G_N_ELEMENTS (repeats));
      g_string_append (regex, repeats[repeat].mark);
      count = g_rand_int_range (rand, repeats[repeat].min, repeats[repeat].max + 1);
    }
  /* After a word, the repeat applies to its last letter. */
  gboolean word = once->len > 1 && g_ascii_isalpha (once->str[once->len - 1]) && g_rand_boolean (rand);
  if (word)
    g_string_append_len (sample, once->str, (gssize)once->len - 1);
  while (count-- > 0 && sample->len < 200)
    g_string_append (sample, word ? once->str + once->len - 1 : once->str);
}

static void
write_choice (GRand *rand, int depth, GString *regex, GString *sample)
{
  int branches = g_rand_int_range (rand, 0, 3) == 0 ? g_rand_int_range (rand, 2, 4) : 1;
  int taken = g_rand_int_range (rand, 0, branches);
  g_autoptr (GString) untaken = g_string_new (NULL);
  for (int branch = 0; branch < branches; branch++)
    {
      g_string_append (regex, branch > 0 ? "|" : "");
      for (int items = g_rand_int_range (rand, 1, 5); items > 0; items--)
        write_item (rand, depth, regex, branch == taken ? sample : untaken);
    }
}

static void
add_variations (GRand *rand, GString *sample, GPtrArray *lines)
{
  static const char *const neighbours[] = { "pods ", " ", "7", "\xc3\xa9", "\xff", "never" };
  g_ptr_array_add (lines, g_strdup (sample->str));
  g_ptr_array_add (lines, g_ascii_strup (sample->str, -1));
  g_ptr_array_add (lines, g_strconcat (PICK (rand, neighbours), sample->str, PICK (rand, neighbours), NULL));
  g_ptr_array_add (lines, g_strndup (sample->str, g_rand_int_range (rand, 0, (int)sample->len + 1)));
  g_string_replace (sample, "k", PATTERN_KELVIN_SIGN, 1);
  g_string_replace (sample, "s", PATTERN_LONG_S, 1);
  g_ptr_array_add (lines, g_strdup (sample->str));
}

typedef struct
{
  GPtrArray *patterns;
  GPtrArray *plain; /* the same as pcre2_codes */
  GPtrArray *lines;
  GHashTable *hits; /* "PATTERN LINE" */
} Round;

static void
add_pattern (GRand *rand, Round *round)
{
  g_autoptr (GString) regex = g_string_new (NULL);
  g_autoptr (GString) sample = g_string_new (NULL);
  write_choice (rand, 0, regex, sample);
  gboolean caseless = g_rand_boolean (rand);
  Pattern *pattern = pattern_new (regex->str, caseless ? PATTERN_IGNORE_CASE : PATTERN_REGEX, NULL);
  if (pattern == NULL)
    return;

  int status = 0;
  PCRE2_SIZE offset = 0;
  guint32 options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (caseless ? PCRE2_CASELESS : 0);
  pcre2_code *plain = pcre2_compile ((PCRE2_SPTR)regex->str, regex->len, options, &status, &offset, NULL);
  pcre2_jit_compile (plain, PCRE2_JIT_COMPLETE);
  g_ptr_array_add (round->plain, plain);
  g_ptr_array_add (round->patterns, pattern);
  add_variations (rand, sample, round->lines);
}

static gboolean
note_hit (const ScanHit *hit, gpointer hits)
{
  g_hash_table_add (hits, g_strdup_printf ("%u %.*s", hit->pattern, (int)hit->length, hit->line));
  return TRUE;
}

static gboolean
has_bits_of (const guint8 *bitmap, const char *literal, gboolean exact_case)
{
  g_autoptr (GArray) bits = text_bitmap_bits_of (literal, exact_case);
  for (guint i = 0; i < bits->len; i++)
    if (!bit_is_set (bitmap, g_array_index (bits, guint, i)))
      return FALSE;
  return TRUE;
}

static gboolean
bitmap_passes (const Pattern *pattern, const char *line)
{
  guint8 bitmap[BITMAP_SIZE];
  text_bitmap_build (line, strlen (line), bitmap);
  for (guint i = 0; i < pattern_literals (pattern)->len; i++)
    {
      char **literal = pattern_literals (pattern)->pdata[i];
      while (*literal != NULL && !has_bits_of (bitmap, *literal, pattern_has_exact_case (pattern)))
        literal++;
      if (*literal == NULL)
        return FALSE;
    }
  return TRUE;
}

/* Returns how many lines the pattern matches. */
static guint
check_pattern (const Round *round, guint index)
{
  const Pattern *pattern = round->patterns->pdata[index];
  pcre2_match_data *match = pcre2_match_data_create (1, NULL);
  guint matched = 0;
  for (guint i = 0; i < round->lines->len; i++)
    {
      const char *line = round->lines->pdata[i];
      int status =
          pcre2_match (round->plain->pdata[index], (PCRE2_SPTR)line, strlen (line), 0, 0, match, NULL);
      g_autofree char *hit = g_strdup_printf ("%u %s", index, line);
      if (status >= PCRE2_ERROR_NOMATCH && (status >= 0) != g_hash_table_contains (round->hits, hit))
        g_test_fail_printf ("the scanner differs on /%s/ and \"%s\"", pattern_source (pattern), line);
      if (status >= 0 && !bitmap_passes (pattern, line))
        g_test_fail_printf ("the bitmap loses /%s/ in \"%s\"", pattern_source (pattern), line);
      matched += status >= 0;
    }
  pcre2_match_data_free (match);
  return matched;
}

/* Returns how many patterns had both a prefilter and a match, and so put the property to the test. */
static guint
run_round (guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  g_autoptr (GPtrArray) plain = g_ptr_array_new_with_free_func ((GDestroyNotify)pcre2_code_free);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (GHashTable) hits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Round round = { patterns, plain, lines, hits };

  /* Most rounds have one pattern, since one pattern's outline could make up for a miss by another's. */
  while (patterns->len < (seed % 4 == 0 ? PATTERNS_PER_ROUND : 1))
    add_pattern (rand, &round);

  g_autofree char *joined = g_strjoinv (g_rand_boolean (rand) ? "\n" : "\r\n", (GStrv)lines->pdata);
  g_autofree char *text = g_strconcat (joined, "\n", NULL);
  g_autoptr (Scanner) scanner = scanner_new (patterns, NULL);
  scanner_scan (scanner, text, strlen (text), note_hit, hits);

  guint telling = 0;
  for (guint i = 0; i < patterns->len; i++)
    {
      g_autofree char *outline = pattern_outline (patterns->pdata[i]);
      gboolean filtered = outline != NULL || pattern_literals (patterns->pdata[i])->len > 0;
      telling += !scanner_ran_away (scanner, i) && check_pattern (&round, i) > 0 && filtered;
    }
  return telling;
}

static void
test_no_match_is_lost (void)
{
  const char *wanted = g_getenv ("PROPERTY_ROUNDS");
  guint rounds = wanted != NULL ? (guint)g_ascii_strtoull (wanted, NULL, 10) : DEFAULT_ROUNDS;
  guint telling = 0;
  for (guint seed = 1; seed <= rounds && !g_test_failed (); seed++)
    telling += run_round (seed);
  g_test_message ("%u filtered patterns had matches", telling);
  g_assert_true (g_test_failed () || telling > rounds);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/prefilter/no-match-is-lost", test_no_match_is_lost);
  return g_test_run ();
}
