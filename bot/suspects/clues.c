#include "bot/suspects/clues.h"

#include "bot/suspects/code_names.h"
#include "bot/suspects/footprint.h"

#include <math.h>
#include <string.h>

#define EVERYDAY_WORTH 0.1
#define EVERYDAY_WORTH_IN_QUOTE 0.3 /* plain words in the same order still make a sentence */
#define CHANCE_QUOTE_WORTH 0.6      /* what three of them are worth, which any text has */
#define PLAIN_NAME_STRENGTH 0.5     /* of a function whose name is one word in lower case */
#define SHOWN_WORDS 5

struct ClueFinder
{
  const FailureTexts *failures;
  const Candidate *candidates;
  guint count;
  Footprint *footprints;
  double *rarity;        /* by term id: 1 when one candidate has it, falling as more do */
  guint *phrase_holders; /* by triple id */
};

static Clue
tested_clue (const ClueFinder *finder, const Candidate *candidate, const FailureText *failure)
{
  for (guint i = 0; finder->failures->tests_commits && i < failure->frames->len; i++)
    {
      const char *frame = failure->frames->pdata[i];
      if (strcasestr (frame, "test") == NULL && strcasestr (frame, "spec") == NULL)
        continue;
      for (guint j = 0; j < candidate->files->len; j++)
        if (path_is_test_of (frame, ((FileDiff *)candidate->files->pdata[j])->path))
          return (Clue){ 1, frame, strlen (frame), ((FileDiff *)candidate->files->pdata[j])->path };
    }
  return (Clue){ 0 };
}

static gboolean
is_plain_word (const CodeName *name)
{
  return strspn (name->start, G_CSET_a_2_z) >= name->length;
}

static gboolean
is_everyday_word (const FailureTexts *failures, const CodeName *name)
{
  const char *at = name->start, *end = at + name->length;
  WordPart word;
  return !word_part_next (&at, end, &word) || (at == end && word_part_is_among (&word, failures->everyday));
}

/* A name such as "error" is in any text, and one such as "Names" or "encode" in many. */
static Clue
function_clue (const ClueFinder *finder, const GArray *names, const FailureText *failure)
{
  Clue best = { 0 };
  for (guint i = 0; i < names->len; i++)
    {
      const CodeName *name = &g_array_index (names, CodeName, i);
      double strength =
          is_plain_word (name) || is_everyday_word (finder->failures, name) ? PLAIN_NAME_STRENGTH : 1;
      if (is_plain_word (name) && is_everyday_word (finder->failures, name))
        continue;
      if (strength > best.strength
          && (code_name_is_in (name, failure->text)
              || (failure->test != NULL && code_name_is_in (name, failure->test))))
        best = (Clue){ strength, name->start, name->length, name->path };
    }
  return best;
}

ClueFinder *
clue_finder_new (const FailureTexts *failures, const Candidate *candidates, guint count)
{
  guint terms = g_hash_table_size (failures->terms), triples = g_hash_table_size (failures->triples);
  g_autoptr (GHashTable) affixes = stems_of_texts (failures->config->name_affixes);
  g_autofree guint *term_holders = g_new0 (guint, terms + 1);
  ClueFinder *finder = g_new (ClueFinder, 1);
  *finder = (ClueFinder){ failures,
                          candidates,
                          count,
                          g_new0 (Footprint, count + 1),
                          g_new0 (double, terms + 1),
                          g_new0 (guint, triples + 1) };

  for (guint i = 0; i < count; i++)
    {
      Footprint *footprint = &finder->footprints[i];
      footprint_init (footprint, failures, affixes, &candidates[i]);
      for (guint term = 0; term < terms; term++)
        term_holders[term] += footprint->terms[term] != 0;
      for (guint triple = 0; triple < triples; triple++)
        finder->phrase_holders[triple] += footprint->phrases[triple].file != 0;
    }
  for (guint term = 0; count > 0 && term < terms; term++)
    finder->rarity[term] = log ((count + 1.0) / MAX (1, term_holders[term])) / log (count + 1.0);
  return finder;
}

void
clue_finder_free (ClueFinder *finder)
{
  for (guint i = 0; i < finder->count; i++)
    footprint_clear (&finder->footprints[i]);
  g_free (finder->footprints);
  g_free (finder->rarity);
  g_free (finder->phrase_holders);
  g_free (finder);
}

static const Token *
token_at (const FailureText *failure, guint index)
{
  return &g_array_index (failure->tokens, Token, index);
}

static double
worth_in_quote (const ClueFinder *finder, const Token *token)
{
  return token->everyday ? EVERYDAY_WORTH_IN_QUOTE : (1 + finder->rarity[token->term]) / 2;
}

/* The quote whose triples end at the tokens from @start up to @end. Any two words meet by chance somewhere,
 * so the first two count half. */
static Clue
quote_of (const ClueFinder *finder, guint candidate, const FailureText *failure, guint start, guint end)
{
  const Phrase *phrases = finder->footprints[candidate].phrases;
  const Token *first = token_at (failure, start - 2), *last = token_at (failure, end - 1);
  const FileDiff *file = finder->candidates[candidate].files->pdata[phrases[last->triple].file - 1];
  double worth = (worth_in_quote (finder, first) + worth_in_quote (finder, first + 1)) / 2;
  guint fewest_holders = G_MAXUINT, introduced = 0;
  for (const Token *token = first + 2; token <= last; token++)
    {
      worth += worth_in_quote (finder, token);
      fewest_holders = MIN (fewest_holders, finder->phrase_holders[token->triple]);
      introduced += !phrases[token->triple].removed;
    }
  return (Clue){ MAX (0, worth - CHANCE_QUOTE_WORTH) * last->salience / fewest_holders, first->word.start,
                 last->word.start + last->word.length - first->word.start, file->path,
                 .introduced = last->in_message && 2 * introduced > end - start };
}

static Clue
quote_clue (const ClueFinder *finder, guint candidate, const FailureText *failure)
{
  const Phrase *phrases = finder->footprints[candidate].phrases;
  Clue best = { 0 };
  for (guint start = 0, end = 0; end <= failure->tokens->len; end++)
    {
      guint triple = end < failure->tokens->len ? token_at (failure, end)->triple : NO_ID;
      if (triple != NO_ID && phrases[triple].file != 0)
        continue;

      Clue quote = end > start ? quote_of (finder, candidate, failure, start, end) : best;
      if (quote.strength > best.strength)
        best = quote;
      start = end + 1;
    }
  return best;
}

/* A name counts for its telling words, and more when the failure keeps coming back to it. */
static Clue
clue_of_name (const ProjectName *name, const FailureText *failure)
{
  const Token *found = NULL;
  double salience = 0;
  for (guint start = 0; start + name->length <= failure->tokens->len; start++)
    {
      const Token *tokens = token_at (failure, start);
      guint same = 0;
      while (same < name->length && tokens[same].term == name->terms[same]
             && (same == 0 || !tokens[same].starts_line))
        same++;
      if (same < name->length)
        continue;
      salience += tokens->salience;
      found = found != NULL ? found : tokens;
    }
  if (found == NULL)
    return (Clue){ 0 };

  double worth = 0;
  for (guint i = 0; i < name->length; i++)
    worth += found[i].everyday ? EVERYDAY_WORTH : 1;
  const WordPart *last = &found[name->length - 1].word;

  return (Clue){ MIN (worth, sqrt (worth)) * salience_of_repeats (salience) / failure->breadth,
                 found->word.start, last->start + last->length - found->word.start };
}

static Clue
name_clue (const Footprint *footprint, const FailureText *failure)
{
  Clue best = { 0 };
  for (guint i = 0; i < footprint->names->len; i++)
    {
      Clue clue = clue_of_name (&g_array_index (footprint->names, ProjectName, i), failure);
      if (clue.strength > best.strength)
        best = clue;
    }
  return best;
}

static Clue
owner_clue (const Candidate *candidate, const FailureText *failure)
{
  Clue clue = { 0 };
  for (guint i = 0; i < failure->mentions->len; i++)
    {
      const OwnerMention *mention = &g_array_index (failure->mentions, OwnerMention, i);
      if (g_strcmp0 (mention->component, candidate->component) == 0)
        clue = (Clue){ clue.strength + 1.0 / failure->mentions->len, mention->name, strlen (mention->name) };
    }
  return clue;
}

static double
shared_worth (const ClueFinder *finder, guint candidate, const FailureText *failure, ClueKind kind,
              guint index)
{
  const FailureTerm *term = &g_array_index (failure->terms, FailureTerm, index);
  const Token *token = token_at (failure, term->token);
  if (finder->footprints[candidate].terms[token->term] != kind)
    return 0;

  double rarity = finder->rarity[token->term];
  return term->salience * rarity * rarity * (token->everyday ? EVERYDAY_WORTH : 1);
}

void
clues_find (const ClueFinder *finder, guint candidate, const FailureText *failure, Clue out_clues[CLUE_COUNT])
{
  const Footprint *footprint = &finder->footprints[candidate];
  out_clues[CLUE_QUOTE] = quote_clue (finder, candidate, failure);
  out_clues[CLUE_STACK] = stack_clue (finder->failures, &finder->candidates[candidate], failure);
  out_clues[CLUE_FUNCTION] = function_clue (finder, footprint->edited, failure);
  out_clues[CLUE_REMOVED] = function_clue (finder, footprint->removed, failure);
  out_clues[CLUE_TESTED] = tested_clue (finder, &finder->candidates[candidate], failure);

  out_clues[CLUE_NAME] = finder->failures->tests_commits ? (Clue){ 0 } : name_clue (footprint, failure);
  out_clues[CLUE_OWNER] = owner_clue (&finder->candidates[candidate], failure);
  out_clues[CLUE_VARIANT] = footprint->variant;
  for (ClueKind kind = CLUE_TITLE; kind <= CLUE_DIFF; kind++)
    {
      double worth = 0;
      for (guint i = 0; i < failure->terms->len; i++)
        worth += shared_worth (finder, candidate, failure, kind, i);
      out_clues[kind] = (Clue){ worth / footprint->bulk[kind] / failure->breadth };
    }
}

char *
clues_shared_words (const ClueFinder *finder, guint candidate, const FailureText *failure, ClueKind kind)
{
  g_autofree double *worths = g_new0 (double, failure->terms->len + 1);
  for (guint i = 0; i < failure->terms->len; i++)
    if (!token_at (failure, g_array_index (failure->terms, FailureTerm, i).token)->everyday)
      worths[i] = shared_worth (finder, candidate, failure, kind, i);

  GString *words = g_string_new (NULL);
  for (int shown = 0; shown < SHOWN_WORDS; shown++)
    {
      guint best = 0;
      for (guint i = 1; i < failure->terms->len; i++)
        best = worths[i] > worths[best] ? i : best;
      if (worths[best] == 0)
        break;

      const WordPart *word =
          &token_at (failure, g_array_index (failure->terms, FailureTerm, best).token)->word;
      g_string_append_printf (words, "%s%.*s", shown > 0 ? ", " : "", (int)word->length, word->start);
      worths[best] = 0;
    }
  return g_string_free (words, FALSE);
}

gboolean
candidate_has_diff (const ClueFinder *finder, guint candidate)
{
  return finder->candidates[candidate].files->len > 0;
}

guint
candidate_rewritten_lines (const ClueFinder *finder, guint candidate)
{
  return finder->footprints[candidate].rewritten_lines;
}

gboolean
candidate_only_adds (const ClueFinder *finder, guint candidate)
{
  return finder->footprints[candidate].only_adds;
}

gboolean
candidate_is_harmless (const ClueFinder *finder, guint candidate)
{
  return finder->footprints[candidate].harmless;
}

gboolean
candidate_is_for_spared (const ClueFinder *finder, guint candidate)
{
  return finder->footprints[candidate].for_spared;
}
