#include "bot/triage/headline.h"

#include "bot/match/line_kind.h"
#include "bot/match/words.h"
#include "bot/read/mask.h"
#include "bot/triage/digest.h"

#include <string.h>

#define MAX_SCORED_SUBSTANCE 4.0
#define FAULT_BONUS 4.0
#define LABEL_BONUS 2.0
#define PREAMBLE_SHARE 0.5 /* a line that ends in a colon leaves the news to the next */
#define MAX_LABEL_LENGTH 10

#define ROOT_OWN_WORDS 3
#define ALIKE_OWN_WORDS 3
#define ALIKE_SHARE 0.7
/* With this many words in common, another operator or alert is one more victim of the same fault. */
#define OVERRULING_OWN_WORDS 6
#define WORD_KEYS 4
#define SHAPE_WORDS 10

#define WORD(words, i) (&g_array_index (words, Word, i))

/* The length of `fail [file.go:<n>]: `, or 0. */
static gsize
location_length (const char *masked)
{
  gsize label = strcspn (masked, " ");
  if (label > MAX_LABEL_LENGTH || !g_str_has_prefix (masked + label, " ["))
    return 0;
  gsize end = label + 1 + strcspn (masked + label + 1, " ");
  return masked[end] == ' ' && g_str_has_prefix (masked + end - strlen (">]:"), ">]: ") ? end + 1 : 0;
}

char *
headline_of_line (const char *line)
{
  g_autofree char *masked = mask_line_dup (line != NULL ? line : "", -1);
  return g_strdup (masked + location_length (masked));
}

static gboolean
has_term (const GArray *words, guint count, Term term)
{
  for (guint i = 0; i < count; i++)
    if (WORD (words, i)->term == term)
      return TRUE;
  return FALSE;
}

static gboolean
starts_token (const char *headline, const GArray *words, guint i)
{
  return i == 0
         || memchr (headline + WORD (words, i - 1)->start, ' ',
                    WORD (words, i)->start - WORD (words, i - 1)->start)
                != NULL;
}

/* A line that restates the test's name says nothing new, and a URL says no more than one word. */
static double
substance_beside (const char *headline, const GArray *test_words)
{
  g_autoptr (GArray) words = words_split (headline);
  double substance = 0, token = 0;
  for (guint i = 0; i < words->len && substance < MAX_SCORED_SUBSTANCE; i++)
    {
      const Word *word = WORD (words, i);
      if (starts_token (headline, words, i))
        {
          substance += token;
          token = 0;
        }
      if (!has_term (test_words, test_words->len, word->term) && !has_term (words, i, word->term))
        token = MAX (token, word_substance (word));
    }
  return MIN (substance + token, MAX_SCORED_SUBSTANCE);
}

/* A line that calls itself an error is more to the point than one that mentions a failure. */
static double
label_bonus (const char *headline, double substance)
{
  static const char *const labels[] = { "error", "fatal", "panic" };
  for (guint i = 0; substance >= GENERIC_SUBSTANCE && i < G_N_ELEMENTS (labels); i++)
    if (g_ascii_strncasecmp (headline, labels[i], strlen (labels[i])) == 0)
      return LABEL_BONUS;
  return 0;
}

double
headline_score (const char *headline)
{
  g_autoptr (GArray) no_words = words_split ("");
  double substance = substance_beside (headline, no_words);
  return substance + label_bonus (headline, substance);
}

/* A framework's `fail [file]:` stands before every first line, whether or not that names the fault. */
static double
score_line (const char *headline, gboolean has_location, SignatureKind kind, double substance)
{
  if (kind != SIGNATURE_MESSAGE)
    return kind == SIGNATURE_OUTPUT ? substance / 2 : 0;
  gboolean only_by_location = has_location && line_kind (headline, headline) != SIGNATURE_MESSAGE;
  double score = substance + label_bonus (headline, substance)
                 + FAULT_BONUS * MIN (1, substance) / (only_by_location ? 2 : 1);
  return g_str_has_suffix (headline, ":") ? score * PREAMBLE_SHARE : score;
}

static gboolean
is_own (const char *headline, const Word *word)
{
  return word_substance (word) >= 1 && !g_ascii_isdigit (headline[word->start]);
}

/* headline_root () without the pods, namespaces and generated names that a log line is full of. */
static LineHash
root_anywhere (const char *headline)
{
  g_autoptr (GArray) words = words_split (headline);
  LineHash root = digest_line ("");
  guint own = 0;
  for (guint i = words->len; i-- > 0;)
    {
      const Word *word = WORD (words, i);
      gboolean is_name = word->role == ROLE_PLACE
                         || memchr (headline + word->start, '_', word->length) != NULL
                         || (word->start > 0 && headline[word->start - 1] == '>');
      if (!is_name || word->role == ROLE_IDENTITY)
        {
          root = digest_pair (root, word->term);
          own += is_own (headline, word);
        }
      if (own >= ROOT_OWN_WORDS && word->starts_clause)
        return root;
    }
  return own > 0 ? root : digest_line (headline);
}

/* Every crash of its kind prints these, so only its stack tells one from another. */
static gboolean
is_crash_banner (const char *headline)
{
  return strstr (headline, "SIGSEGV") != NULL || strstr (headline, "runtime error: ") != NULL
         || g_str_has_suffix (headline, "NullPointerException");
}

/* The frames above the program's own belong to the runtime that reports the crash. */
static gboolean
is_own_frame (const char *masked, SignatureKind kind)
{
  return kind == SIGNATURE_FRAME && strchr (masked, '(') != NULL && strstr (masked, "runtime") == NULL
         && !g_str_has_prefix (masked, "panic(") && !g_str_has_prefix (masked, "testing.");
}

void
headline_choose (Symptom *symptom, Routine *routine)
{
  g_autoptr (GArray) test_words = words_split (symptom->test != NULL ? symptom->test : "");
  g_autoptr (GString) masked = g_string_new (NULL);
  g_autoptr (GString) best = g_string_new (NULL);
  SignatureKind best_kind = SIGNATURE_OUTPUT;
  double best_score = -G_MAXDOUBLE;
  symptom->vague = TRUE;
  for (LineWalk walk = { .rest = symptom->sample }; line_walk_next (&walk);)
    {
      mask_line (walk.line, walk.length, masked);
      LineHash hash = digest_line (masked->str);
      if (masked->len == 0 || (symptom->test != NULL && routine_has (routine, hash)))
        continue;

      g_autofree char *line = g_strndup (walk.line, MIN (walk.length, MASK_MAX_LINE));
      const char *headline = masked->str + location_length (masked->str);
      SignatureKind kind = line_kind (line, masked->str);
      double substance = substance_beside (headline, test_words);
      double score = score_line (headline, headline != masked->str, kind, substance);
      gboolean names_crash = is_own_frame (headline, kind) && is_crash_banner (best->str);
      if (score < best_score + HEADLINE_MARGIN && !names_crash)
        continue;
      best_score = MAX (score, best_score);
      best_kind = kind;
      symptom->vague = substance < GENERIC_SUBSTANCE;
      g_string_assign (best, headline);
      symptom->main_line = hash;
      symptom->main_number = walk.number;
    }
  if (symptom->test != NULL)
    symptom->root = headline_root (best->str);
  else
    symptom->root = best_kind == SIGNATURE_MESSAGE ? root_anywhere (best->str) : 0;
  symptom->headline = g_strdup (best->str);
}

/* Each different word that is not everyday vocabulary, error codes included. */
static GArray *
own_words (const char *headline)
{
  GArray *words = words_split (headline);
  guint count = 0;
  for (guint i = 0; i < words->len; i++)
    if (word_substance (WORD (words, i)) >= 1 && !has_term (words, count, WORD (words, i)->term))
      *WORD (words, count++) = *WORD (words, i);
  return g_array_set_size (words, count);
}

gboolean
headline_is_generic (const char *headline)
{
  g_autoptr (GArray) words = words_split (headline);
  for (guint i = 0; i < words->len; i++)
    if (is_own (headline, WORD (words, i)))
      return line_substance (headline) < GENERIC_SUBSTANCE;
  return TRUE;
}

LineHash
headline_root (const char *headline)
{
  g_autoptr (GArray) words = words_split (headline);
  guint own = 0;
  for (guint i = words->len; i-- > 0;)
    {
      const Word *word = WORD (words, i);
      if (is_own (headline, word))
        own += word->role == ROLE_IDENTITY ? ROOT_OWN_WORDS : 1;
      if (own >= ROOT_OWN_WORDS && (word->starts_clause || i == 0))
        return digest_line (headline + word->start);
    }
  return digest_line (headline);
}

LineHash
headline_shape (const char *headline)
{
  g_autoptr (GArray) words = words_split (headline);
  LineHash shape = 0;
  for (guint i = 0, count = 0; i < words->len && count < SHAPE_WORDS; i++)
    if (WORD (words, i)->role != ROLE_PLACE)
      {
        shape = digest_pair (shape, WORD (words, i)->term);
        count++;
      }
  return shape;
}

typedef struct
{
  guint shared;
  guint different;  /* not counting pods and namespaces: a fault strikes where it strikes */
  guint identities; /* among the different */
} Overlap;

static Overlap
overlap_with (const GArray *words, const GArray *others)
{
  Overlap overlap = { 0 };
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = WORD (words, i);
      if (has_term (others, others->len, word->term))
        overlap.shared += word->role != ROLE_PLACE;
      else
        {
          overlap.different += word->role != ROLE_PLACE;
          overlap.identities += word->role == ROLE_IDENTITY || word_substance (word) > 1;
        }
    }
  return overlap;
}

gboolean
headlines_fit_one_template (const char *first, const char *second)
{
  g_auto (GStrv) first_tokens = g_strsplit (first, " ", -1);
  g_auto (GStrv) second_tokens = g_strsplit (second, " ", -1);
  guint count = 0, equal = 0;
  for (; first_tokens[count] != NULL && second_tokens[count] != NULL; count++)
    equal += g_str_equal (first_tokens[count], second_tokens[count]);
  return first_tokens[count] == second_tokens[count] && equal >= ALIKE_SHARE * count;
}

gboolean
headlines_alike (const char *first, const char *second)
{
  if (headline_root (first) == headline_root (second))
    return !headline_is_generic (first);

  g_autoptr (GArray) first_words = own_words (first);
  g_autoptr (GArray) second_words = own_words (second);
  Overlap one = overlap_with (first_words, second_words), other = overlap_with (second_words, first_words);
  guint shared = one.shared + other.shared;
  guint needed = one.identities > 0 && other.identities > 0 ? OVERRULING_OWN_WORDS : ALIKE_OWN_WORDS;
  return shared >= 2 * needed
         && (shared >= ALIKE_SHARE * (shared + one.different + other.different)
             || headlines_fit_one_template (first, second));
}

gboolean
log_lines_alike (const char *first, const char *second)
{
  return root_anywhere (first) == root_anywhere (second) || headlines_alike (first, second);
}

guint
headlines_common_words (const char *first, const char *second)
{
  g_autoptr (GArray) first_words = own_words (first);
  g_autoptr (GArray) second_words = own_words (second);
  guint count = 0;
  for (guint i = 0; i < first_words->len; i++)
    count += has_term (second_words, second_words->len, WORD (first_words, i)->term);
  return count;
}

static int
compare_terms (gconstpointer a, gconstpointer b)
{
  const Word *first = a, *second = b;
  return (first->term > second->term) - (first->term < second->term);
}

GArray *
headline_keys (const char *headline)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  gint64 key = headline_root (headline);
  g_array_append_val (keys, key);

  /* The lowest hashes of two sets that mostly agree are mostly the same. */
  g_autoptr (GArray) words = own_words (headline);
  g_array_sort (words, compare_terms);
  for (guint i = 0; i < words->len && keys->len <= WORD_KEYS; i++)
    if (WORD (words, i)->role != ROLE_PLACE)
      {
        key = WORD (words, i)->term;
        g_array_append_val (keys, key);
      }
  return keys;
}
