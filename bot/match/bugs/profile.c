#include "bot/match/bugs/profile.h"

#include "bot/text/keys.h"
#include "bot/text/prefix.h"
#include "bot/text/shape.h"
#include "bot/text/stems.h"

#include <math.h>
#include <string.h>

/* The share of any tracker's bugs that is expected to hold a term. */
#define SHARE_OF_FILLER 0.6
#define SHARE_OF_STOCK 0.3
#define SHARE_OF_COMMON_WORD 0.15
#define SHARE_OF_COMMON_PAIR 0.02

/* What a failure's line counts for, beside its cause. In a bug every line counts fully, since
 * somebody chose to write or paste it. */
#define WEIGHT_OF_MESSAGE 0.8
#define WEIGHT_OF_SOURCE 0.3
#define WEIGHT_OF_FOREIGN_FRAME 0.3
#define WEIGHT_OF_OUTPUT 0.5
#define WEIGHT_OF_FRAME 0.6
#define WEIGHT_OF_TEST 0.4
#define MAX_FAILURE_LINES 200
#define GUESSED_HOLDERS 2
#define FRAME_DEPTH_DECAY 0.1 /* the frames near the top are those of the fault */

typedef struct
{
  Term term; /* first, for sort_by_term () */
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

/* "fold.rs:190" loses its number, since that moves between releases. Where it does agree, that is worth
 * knowing. */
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
        mention (mentions, (Mention){ term_of_detail (text, length), line, TERM_DETAIL });
      text += MAX (length, 1);
    }
}

/* Grammar words and stock phrases have none, and a trace's many names would drown the rest. */
static void
mention_stems (const Line *printed, guint line, GArray *mentions)
{
  for (guint i = 0; printed->kind != LINE_FRAME && i < printed->words->len; i++)
    {
      const Word *word = word_at (printed->words, i);
      const char *at = printed->text + word->start, *end = at + word->length;
      for (WordPart part;
           !word->is_stock && !(word->usage & USAGE_FILLER) && word_part_next (&at, end, &part);)
        mention (mentions, (Mention){ part.stem, line, TERM_STEM });
    }
}

static void
mention_terms (const Line *printed, guint line, GArray *mentions)
{
  for (guint i = 0; i < printed->words->len; i++)
    {
      const Word *word = word_at (printed->words, i);
      TermKind kind = word->role != ROLE_NONE ? TERM_NAME : TERM_WORD;
      mention (mentions, (Mention){ word->term, line, kind, word_share (word) });
      if (i > 0)
        mention (mentions, (Mention){ term_of_pair (word[-1].term, word->term), line, TERM_PAIR,
                                      pair_share (word - 1, word) });
    }
  mention_source_positions (printed->printed, line, mentions);
  mention_details (printed->printed, line, mentions);
  mention_stems (printed, line, mentions);
}

/* What a tool says around a failure proves nothing, but it tells of the package and the place. */
static gboolean
is_compared (const Line *line)
{
  return !line->is_discounted && (line->kind != LINE_TEST || line->traits & TRAIT_FAILS);
}

void
profile_list_terms (const Line *line, GArray *terms)
{
  g_autoptr (GArray) mentions = g_array_sized_new (FALSE, FALSE, sizeof (Mention), 4 * line->words->len);
  if (is_compared (line))
    mention_terms (line, 0, mentions);
  for (guint i = 0; i < mentions->len; i++)
    g_array_append_val (terms, g_array_index (mentions, Mention, i).term);
}

/* Mentions come in order of their terms. @counted is NULL for a bug. */
static void
add_mention (Profile *profile, const Mention *mention, const TermIndex *index, TermIndex *counted)
{
  if (profile->terms->len == 0 || profile_term (profile, profile->terms->len - 1)->term != mention->term)
    {
      ProfileTerm added = { mention->term, .kind = mention->kind };
      added.n_bugs = counted != NULL ? term_index_find (counted, mention->term)->count : GUESSED_HOLDERS;
      added.rarity = term_index_rarity (index, added.n_bugs, mention->expected_share);
      g_array_append_val (profile->terms, added);
    }

  guint last = profile->terms->len - 1;
  ProfileTerm *term = profile_term (profile, last);
  ProfileLine *line = profile_line (profile, mention->line);
  term->weight = MAX (term->weight, line->weight);
  if (mention->kind == TERM_STEM && line->passage != NULL && line->passage->comment == IN_SUMMARY)
    g_array_append_val (profile->topic, mention->term);
  if (mention->kind >= TERM_DETAIL)
    return;

  term->kind = mention->kind == TERM_NAME ? TERM_NAME : term->kind;
  term->line_kinds |= 1 << line->line->kind;
  term->lines |= mention->line < PROFILE_LEADING_LINES ? G_GUINT64_CONSTANT (1) << mention->line : 0;
  guint *terms = profile->line_terms + line->first_term;
  if (line->n_terms == 0 || terms[line->n_terms - 1] != last)
    {
      terms[line->n_terms++] = last;
      line->mass += term->rarity;
    }
}

double
profile_stem_value (const ProfileTerm *stem)
{
  return stem->n_bugs > 0 ? stem->weight * sqrtf (stem->rarity) : 0;
}

static void
sum_terms (Profile *profile)
{
  for (guint i = 0; i < profile->terms->len; i++)
    {
      const ProfileTerm *term = profile_term (profile, i);
      double value = term->rarity * term->weight;
      if (term->kind == TERM_STEM)
        profile->stem_norm += pow (profile_stem_value (term), 2);
      else if (term->kind == TERM_DETAIL)
        profile->detail_norm += term->n_bugs > 0 ? term->rarity * term->rarity : 0;
      else
        {
          profile->mass += value;
          profile->norm += value * value;
        }
    }
  profile->norm = sqrt (profile->norm);
  profile->detail_norm = sqrt (profile->detail_norm);
  profile->stem_norm = sqrt (profile->stem_norm);
}

static Profile *
profile_new (GArray *lines, const TermIndex *index, TermIndex *counted)
{
  Profile *profile = g_new0 (Profile, 1);
  profile->lines = lines;
  profile->terms = g_array_new (FALSE, FALSE, sizeof (ProfileTerm));
  profile->topic = g_array_new (FALSE, FALSE, sizeof (Term));
  g_autoptr (GArray) mentions = g_array_new (FALSE, FALSE, sizeof (Mention));
  for (guint i = 0; i < lines->len; i++)
    {
      profile_line (profile, i)->first_term = mentions->len;
      mention_terms (profile_line (profile, i)->line, i, mentions);
    }

  profile->line_terms = g_new (guint, mentions->len);
  sort_by_term (mentions);
  for (guint i = 0; i < mentions->len; i++)
    add_mention (profile, &g_array_index (mentions, Mention, i), index, counted);
  terms_sort (profile->topic);
  sum_terms (profile);
  return profile;
}

static gboolean
is_cause (const Line *line, GPtrArray *faults)
{
  for (guint i = 0; line->kind != LINE_PROSE && i < faults->len; i++)
    if (fault_main_line (faults->pdata[i]) == line)
      return TRUE;
  return FALSE;
}

static double
weight_in_failure (const Line *line, guint *frames)
{
  switch (line->kind)
    {
    case LINE_MESSAGE:
    case LINE_DETAIL:
      return WEIGHT_OF_MESSAGE;
    case LINE_FRAME:
      return (line->traits & TRAIT_FOREIGN ? WEIGHT_OF_FOREIGN_FRAME : WEIGHT_OF_FRAME)
             / (1 + FRAME_DEPTH_DECAY * (*frames)++);
    case LINE_TEST:
      return WEIGHT_OF_TEST;
    case LINE_SCAFFOLD:
    case LINE_SOURCE:
      return WEIGHT_OF_SOURCE;
    default:
      return WEIGHT_OF_OUTPUT;
    }
}

/* The order in which a failure's lines are kept: tests, causes, other messages, the rest. */
#define N_TURNS 4

static guint
turn_of (const Line *line, GPtrArray *faults)
{
  if (line->kind == LINE_TEST)
    return 0;
  if (is_cause (line, faults))
    return 1;
  return line->kind == LINE_MESSAGE ? 2 : 3;
}

Profile *
profile_of_failure (const Line *test, GPtrArray *lines, GPtrArray *faults, TermIndex *index)
{
  GArray *kept = g_array_new (FALSE, FALSE, sizeof (ProfileLine));
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  if (test != NULL && g_hash_table_add (seen, test->text))
    g_array_append_vals (kept, &(ProfileLine){ test, .weight = WEIGHT_OF_TEST }, 1);
  guint frames = 0;
  for (guint turn = test != NULL; turn < N_TURNS; turn++)
    for (guint i = 0; i < lines->len && kept->len < MAX_FAILURE_LINES; i++)
      {
        const Line *line = line_at (lines, i);
        if (!is_compared (line) || turn_of (line, faults) != turn || !g_hash_table_add (seen, line->text))
          continue;
        ProfileLine added = { line, .is_cause = turn == 1,
                              .weight = turn == 1 ? 1 : weight_in_failure (line, &frames) };
        g_array_append_val (kept, added);
      }
  return profile_new (kept, index, index);
}

Profile *
profile_of_bug (GPtrArray *passages, const TermIndex *index)
{
  GArray *kept = g_array_new (FALSE, FALSE, sizeof (ProfileLine));
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < passages->len; i++)
    {
      const Passage *passage = passages->pdata[i];
      for (guint k = 0; k < passage->lines->len; k++)
        {
          const Line *line = line_at (passage->lines, k);
          if (is_compared (line) && (passage->comment == IN_SUMMARY || g_hash_table_add (seen, line->text)))
            g_array_append_vals (
                kept, &(ProfileLine){ line, passage, is_cause (line, passage->faults), .weight = 1 }, 1);
        }
    }
  return profile_new (kept, index, NULL);
}

void
profile_free (Profile *profile)
{
  g_array_unref (profile->lines);
  g_array_unref (profile->terms);
  g_array_unref (profile->topic);
  g_free (profile->line_terms);
  g_free (profile);
}
