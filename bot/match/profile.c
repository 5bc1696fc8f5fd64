#include "bot/match/profile.h"

#include "bot/read/prefix.h"
#include "bot/read/shape.h"

#include <math.h>
#include <string.h>

/* The share of any tracker's bugs that is expected to hold a term. */
#define SHARE_OF_FILLER 0.6
#define SHARE_OF_STOCK 0.3
#define SHARE_OF_COMMON_WORD 0.15
#define SHARE_OF_COMMON_PAIR 0.02

/* What a failure's line counts for, beside one that reports a fault. In a bug every line counts fully, since
 * somebody chose to write or paste it. */
#define WEIGHT_OF_OUTPUT 0.5
#define WEIGHT_OF_FRAME 0.6
#define WEIGHT_OF_TEST 0.4
#define FRAME_DEPTH_DECAY 0.1 /* the frames near the top are those of the fault */

typedef struct
{
  Term term;
  guint line;
  TermKind kind;
  float expected_share;
} Mention;

static void
mention (GArray *mentions, Mention added)
{
  g_array_append_val (mentions, added);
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
mention_source_positions (const char *quote, guint line, GArray *mentions)
{
  for (const char *colon = strchr (quote, ':'); colon != NULL; colon = strchr (colon + 1, ':'))
    {
      gsize number = shape_length (colon, ":*");
      const char *name = colon;
      while (number > 0 && name > quote && (g_ascii_isalnum (name[-1]) || name[-1] == '_' || name[-1] == '.'))
        name--;
      if (name < colon && shape_is_source_file (name, colon - name))
        mention (mentions, (Mention){ term_of_text (name, colon - name + number), line, TERM_PAIR });
    }
}

static void
mention_details (const char *quote, guint line, GArray *mentions)
{
  for (const char *text = quote + prefix_read (quote).length; *text != '\0';)
    {
      gsize version = shape_length (text, "*.*.*"), length = version;
      gboolean has_digit = version > 0;
      while (version == 0 && g_ascii_isalnum (text[length]))
        has_digit |= g_ascii_isdigit (text[length++]);
      if (has_digit && length > 1)
        mention (mentions, (Mention){ term_of_pair (0, term_of_text (text, length)), line, TERM_DETAIL });
      text += MAX (length, 1);
    }
}

static void
mention_terms (const Signature *signature, GArray *words, guint line, GArray *mentions)
{
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      TermKind kind = word->role != ROLE_NONE ? TERM_NAME : TERM_WORD;
      mention (mentions, (Mention){ word->term, line, kind, word_share (word) });
      if (i > 0)
        mention (mentions, (Mention){ term_of_pair (word[-1].term, word->term), line, TERM_PAIR,
                                      pair_share (word - 1, word) });
    }
  mention_source_positions (signature->quote, line, mentions);
  mention_details (signature->quote, line, mentions);
}

void
profile_index_signature (TermIndex *index, guint bug, const Signature *signature)
{
  g_autoptr (GArray) words = words_split (signature->text);
  g_autoptr (GArray) mentions = g_array_sized_new (FALSE, FALSE, sizeof (Mention), 3 * words->len);
  mention_terms (signature, words, 0, mentions);
  for (guint i = 0; i < mentions->len; i++)
    term_index_add (index, bug, g_array_index (mentions, Mention, i).term);

  if (signature->kind == SIGNATURE_FRAME)
    return;
  g_autoptr (GArray) stems = g_array_sized_new (FALSE, FALSE, sizeof (Stem), 2 * words->len);
  stems_add (stems, signature->text, words, 1);
  for (guint i = 0; i < stems->len; i++)
    term_index_add (index, bug, g_array_index (stems, Stem, i).term);
}

static int
mention_compare (gconstpointer a, gconstpointer b)
{
  Term first = ((const Mention *)a)->term, second = ((const Mention *)b)->term;
  return (first > second) - (first < second);
}

/* Mentions come in order of their terms. */
static void
add_mention (Profile *profile, const Mention *mention, const TermIndex *index)
{
  if (profile->terms->len == 0 || profile_term (profile, profile->terms->len - 1)->term != mention->term)
    {
      ProfileTerm added = { mention->term, .kind = mention->kind };
      term_index_find (index, mention->term, &added.n_bugs);
      added.rarity = term_index_rarity (index, added.n_bugs, mention->expected_share);
      g_array_append_val (profile->terms, added);
    }
  if (mention->kind == TERM_DETAIL)
    return;

  guint last = profile->terms->len - 1;
  ProfileTerm *term = profile_term (profile, last);
  ProfileLine *line = profile_line (profile, mention->line);
  term->kind = mention->kind == TERM_NAME ? TERM_NAME : term->kind;
  term->weight = MAX (term->weight, line->weight);
  term->line_kinds |= 1 << line->signature->kind;
  term->lines |= mention->line < PROFILE_LEADING_LINES ? G_GUINT64_CONSTANT (1) << mention->line : 0;
  if (line->terms->len == 0 || g_array_index (line->terms, guint, line->terms->len - 1) != last)
    {
      g_array_append_val (line->terms, last);
      line->mass += term->rarity;
    }
}

static double
line_weight (const Signature *signature, guint *frames)
{
  if (signature->bug != 0 || signature->kind == SIGNATURE_MESSAGE)
    return 1;
  if (signature->kind == SIGNATURE_FRAME)
    return WEIGHT_OF_FRAME / (1 + FRAME_DEPTH_DECAY * (*frames)++);
  return signature->kind == SIGNATURE_TEST ? WEIGHT_OF_TEST : WEIGHT_OF_OUTPUT;
}

static void
sum_terms (Profile *profile)
{
  double squares = 0, detail_squares = 0;
  for (guint i = 0; i < profile->terms->len; i++)
    {
      const ProfileTerm *term = profile_term (profile, i);
      double value = term->rarity * term->weight;
      profile->mass += value;
      squares += value * value;
      detail_squares += term->kind == TERM_DETAIL && term->n_bugs > 0 ? term->rarity * term->rarity : 0;
    }
  profile->norm = sqrt (squares);
  profile->detail_norm = sqrt (detail_squares);
}

static void
find_stems (Profile *profile, const TermIndex *index)
{
  profile->stems = g_array_new (FALSE, FALSE, sizeof (Stem));
  profile->topic = g_array_new (FALSE, FALSE, sizeof (Stem));
  for (guint i = 0; i < profile->lines->len; i++)
    {
      const ProfileLine *line = profile_line (profile, i);
      if (line->signature->kind != SIGNATURE_FRAME)
        stems_add (profile->stems, line->signature->text, line->words, line->weight);
      if (line->signature->comment == SIGNATURE_IN_SUMMARY)
        stems_add (profile->topic, line->signature->text, line->words, line->weight);
    }
  stems_finish (profile->stems, index);
  stems_finish (profile->topic, index);
}

Profile *
profile_new (GPtrArray *signatures, const TermIndex *index)
{
  Profile *profile = g_new0 (Profile, 1);
  profile->lines = g_array_sized_new (FALSE, FALSE, sizeof (ProfileLine), signatures->len);
  g_autoptr (GArray) mentions = g_array_new (FALSE, FALSE, sizeof (Mention));
  guint frames = 0;
  for (guint i = 0; i < signatures->len; i++)
    {
      const Signature *signature = signatures->pdata[i];
      ProfileLine line = { signature, words_split (signature->text),
                           .weight = line_weight (signature, &frames) };
      line.terms = g_array_sized_new (FALSE, FALSE, sizeof (guint), 2 * line.words->len);
      g_array_append_val (profile->lines, line);
      profile->n_printed += signature->kind != SIGNATURE_PROSE && signature->kind != SIGNATURE_TEST;
      mention_terms (signature, line.words, i, mentions);
    }

  g_array_sort (mentions, mention_compare);
  profile->terms = g_array_new (FALSE, FALSE, sizeof (ProfileTerm));
  for (guint i = 0; i < mentions->len; i++)
    add_mention (profile, &g_array_index (mentions, Mention, i), index);
  sum_terms (profile);
  find_stems (profile, index);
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
  g_array_unref (profile->stems);
  g_array_unref (profile->topic);
  g_free (profile);
}
