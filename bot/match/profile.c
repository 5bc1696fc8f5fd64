#include "bot/match/profile.h"

#include "bot/read/shape.h"

#include <math.h>
#include <string.h>

#define W_OUTPUT 0.4
#define W_FRAME 0.3
#define W_TEST 0.4
#define W_PROSE 0.2
#define W_SUMMARY 1.0

/* The share of any tracker's bugs that is expected to hold a term. */
#define SHARE_OF_FILLER 0.6
#define SHARE_OF_STOCK 0.3
#define SHARE_OF_COMMON_WORD 0.15
#define SHARE_OF_COMMON_PAIR 0.02

typedef struct
{
  Term term;
  guint line;
  float expected_share;
  guint8 role;
  guint8 is_pair : 1, is_source_line : 1;
} Mention;

static double
line_weight (const Signature *signature)
{
  const double weights[] = {
    [SIGNATURE_MESSAGE] = 1,   [SIGNATURE_OUTPUT] = W_OUTPUT, [SIGNATURE_FRAME] = W_FRAME,
    [SIGNATURE_TEST] = W_TEST, [SIGNATURE_SEARCH] = 0,        [SIGNATURE_PROSE] = W_PROSE,
  };
  return signature->comment == SIGNATURE_IN_SUMMARY ? W_SUMMARY : weights[signature->kind];
}

static double
word_share (const Word *word)
{
  if (word->usage & USAGE_FILLER)
    return SHARE_OF_FILLER;
  if (word->is_stock)
    return SHARE_OF_STOCK;
  return word->usage & USAGE_COMMON ? SHARE_OF_COMMON_WORD : 0;
}

static double
pair_share (const Word *first, const Word *second)
{
  if (first->is_stock && second->is_stock)
    return SHARE_OF_STOCK;
  return word_share (first) > 0 && word_share (second) > 0 ? SHARE_OF_COMMON_PAIR : 0;
}

/* "fold.rs:190" is masked, since it moves between releases. Where it does agree, that is worth knowing. */
static void
mention_source_lines (const char *quote, guint line, GArray *mentions)
{
  for (const char *colon = strchr (quote, ':'); colon != NULL; colon = strchr (colon + 1, ':'))
    {
      gsize number = shape_length (colon, ":*");
      const char *name = colon;
      while (number > 0 && name > quote && (g_ascii_isalnum (name[-1]) || name[-1] == '_' || name[-1] == '.'))
        name--;
      if (name == colon || !shape_is_source_file (name, colon - name))
        continue;
      Mention mention = { term_of_text (name, colon - name + number), line, .is_source_line = TRUE };
      g_array_append_val (mentions, mention);
    }
}

static void
mention_terms (const Signature *signature, GArray *words, guint line, GArray *mentions)
{
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      Mention single = { word->term, line, word_share (word), word->role };
      g_array_append_val (mentions, single);
      if (i == 0)
        continue;
      Mention pair = { term_of_pair (word[-1].term, word->term), line, pair_share (word - 1, word),
                       .is_pair = TRUE };
      g_array_append_val (mentions, pair);
    }
  mention_source_lines (signature->quote, line, mentions);
}

void
profile_index_signature (TermIndex *index, guint bug, const Signature *signature)
{
  g_autoptr (GArray) words = words_split (signature->text);
  g_autoptr (GArray) mentions = g_array_sized_new (FALSE, FALSE, sizeof (Mention), 2 * words->len);
  mention_terms (signature, words, 0, mentions);
  for (guint i = 0; i < mentions->len; i++)
    term_index_add (index, bug, g_array_index (mentions, Mention, i).term, line_weight (signature));
}

static int
mention_compare (gconstpointer a, gconstpointer b)
{
  Term first = ((const Mention *)a)->term, second = ((const Mention *)b)->term;
  return (first > second) - (first < second);
}

static void
add_mention (Profile *profile, const Mention *mention, const TermIndex *index)
{
  if (profile->terms->len == 0 || profile_term (profile, profile->terms->len - 1)->term != mention->term)
    {
      ProfileTerm added = { mention->term, .is_pair = mention->is_pair,
                            .is_source_line = mention->is_source_line };
      term_index_find (index, mention->term, &added.n_bugs);
      added.rarity = term_index_rarity (index, added.n_bugs, mention->expected_share);
      g_array_append_val (profile->terms, added);
    }

  guint last = profile->terms->len - 1;
  ProfileTerm *term = profile_term (profile, last);
  ProfileLine *line = profile_line (profile, mention->line);
  term->weight = MAX (term->weight, line->weight);
  term->role = MAX (term->role, mention->role);
  term->kinds |= 1 << line->signature->kind;
  term->lines |= mention->line < PROFILE_LEADING_LINES ? G_GUINT64_CONSTANT (1) << mention->line : 0;
  if (line->terms->len == 0 || g_array_index (line->terms, guint, line->terms->len - 1) != last)
    {
      g_array_append_val (line->terms, last);
      line->mass += term->rarity;
    }
}

Profile *
profile_new (GPtrArray *signatures, const TermIndex *index)
{
  Profile *profile = g_new0 (Profile, 1);
  profile->lines = g_array_sized_new (FALSE, FALSE, sizeof (ProfileLine), signatures->len);
  profile->terms = g_array_new (FALSE, FALSE, sizeof (ProfileTerm));
  g_autoptr (GArray) mentions = g_array_new (FALSE, FALSE, sizeof (Mention));
  for (guint i = 0; i < signatures->len; i++)
    {
      const Signature *signature = signatures->pdata[i];
      ProfileLine line = { signature, i, words_split (signature->text), .weight = line_weight (signature) };
      line.terms = g_array_sized_new (FALSE, FALSE, sizeof (guint), 2 * line.words->len);
      g_array_append_val (profile->lines, line);
      mention_terms (signature, line.words, i, mentions);
    }

  g_array_sort (mentions, mention_compare);
  for (guint i = 0; i < mentions->len; i++)
    add_mention (profile, &g_array_index (mentions, Mention, i), index);
  for (guint i = 0; i < profile->terms->len; i++)
    profile->norm += pow (profile_term (profile, i)->rarity * profile_term (profile, i)->weight, 2);
  profile->norm = sqrt (profile->norm);
  return profile;
}

void
profile_free (Profile *profile)
{
  for (guint i = 0; i < profile->lines->len; i++)
    {
      g_array_unref (profile_line (profile, i)->words);
      g_array_unref (profile_line (profile, i)->terms);
    }
  g_array_unref (profile->lines);
  g_array_unref (profile->terms);
  g_free (profile);
}
