#include "bot/suspects/clues.h"

#include "bot/model/payload.h"
#include "bot/suspects/code_names.h"

#include <math.h>
#include <string.h>

#define EVERYDAY_WORTH 0.1
#define EVERYDAY_WORTH_IN_QUOTE 0.3 /* plain words in the same order still make a sentence */
#define CHANCE_QUOTE_WORTH 0.6      /* what three of them are worth, which any text has */
#define BARE_FRAME_STRENGTH 0.3
#define PLAIN_NAME_STRENGTH 0.5 /* of a function whose name is one word in lower case */
#define VARIANT_IN_PATH_STRENGTH 0.6
#define MAX_NAME_WORDS 8
#define SHOWN_WORDS 5

/* Up to this many different words, a part of a change counts in full. A larger one matches more by chance. */
static const double USUAL_WORDS[CLUE_COUNT] = { [CLUE_TITLE] = 12, [CLUE_PATH] = 12, [CLUE_DIFF] = 60 };

typedef struct
{
  guint16 file; /* index + 1 of the first file whose diff has the phrase; 0 for none */
  gboolean added : 1;
  gboolean removed : 1;
} Phrase;

typedef struct
{
  guint8 *terms; /* by term id: the first of name, title, path and diff to have it, so that it counts once; or
                    0 */
  Phrase *phrases; /* by triple id */
  double bulk[CLUE_COUNT];
  GArray *names;   /* ProjectName */
  GArray *edited;  /* CodeName */
  GArray *removed; /* CodeName */
  Clue variant;
  guint rewritten_lines;
  gboolean only_adds;
  gboolean harmless;
  gboolean for_spared;
} Footprint;

/* A repository's or image's name, without its affixes. */
typedef struct
{
  guint terms[MAX_NAME_WORDS];
  guint length;
} ProjectName;

struct ClueFinder
{
  const FailureTexts *failures;
  const Candidate *candidates;
  guint count;
  Footprint *footprints;
  double *rarity;        /* by term id: 1 when one candidate has it, falling as more do */
  guint *phrase_holders; /* by triple id */
};

static gboolean
path_is_harmless (const char *path, GStrv patterns)
{
  gboolean harmless = FALSE;
  for (; *patterns != NULL; patterns++)
    if (g_pattern_match_simple (*patterns + (**patterns == '!'), path))
      harmless = **patterns != '!';
  return harmless;
}

/* Marks the failures' words that @text has. With @phrase, marks their phrases too. */
static void
mark_text (const FailureTexts *failures, Footprint *footprint, GHashTable *seen, ClueKind kind,
           const char *text, const Phrase *phrase)
{
  gsize first = 0, second = 0;
  WordPart word;
  for (const char *at = text, *end = at + strlen (at); word_part_next (&at, end, &word);)
    {
      g_hash_table_add (seen, GSIZE_TO_POINTER (word.stem));
      guint term = failure_texts_id (failures->terms, word.stem);
      if (term != NO_ID && footprint->terms[term] == 0)
        footprint->terms[term] = kind;

      guint triple = term != NO_ID && phrase != NULL
                         ? failure_texts_id (failures->triples, word_triple (first, second, word.stem))
                         : NO_ID;
      if (triple != NO_ID)
        {
          Phrase *held = &footprint->phrases[triple];
          *held = (Phrase){ held->file != 0 ? held->file : phrase->file, held->added || phrase->added,
                            held->removed || phrase->removed };
        }
      first = second;
      second = word.stem;
    }
}

static void
mark_part (const FailureTexts *failures, Footprint *footprint, const Candidate *candidate, ClueKind kind)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  if (kind == CLUE_TITLE)
    mark_text (failures, footprint, seen, kind, candidate->change->title, NULL);

  for (guint i = 0; kind != CLUE_TITLE && i < MIN (candidate->files->len, G_MAXUINT16); i++)
    {
      const FileDiff *file = candidate->files->pdata[i];
      if (kind == CLUE_PATH)
        mark_text (failures, footprint, seen, kind, file->path, NULL);
      else if (!path_is_harmless (file->path, failures->config->harmless_paths))
        {
          mark_text (failures, footprint, seen, kind, file->added, &(Phrase){ i + 1, .added = TRUE });
          mark_text (failures, footprint, seen, kind, file->removed, &(Phrase){ i + 1, .removed = TRUE });
        }
    }
  footprint->bulk[kind] = sqrt (MAX (1, g_hash_table_size (seen) / USUAL_WORDS[kind]));
}

static void
add_name (const FailureTexts *failures, GHashTable *affixes, Footprint *footprint, const char *text)
{
  ProjectName name = { 0 };
  guint length = 0;
  WordPart word;
  for (const char *at = text, *end = at + strlen (at);
       length < MAX_NAME_WORDS && word_part_next (&at, end, &word);)
    {
      gboolean affix = word_part_is_among (&word, affixes);
      if (!affix || length > 0)
        name.terms[length++] = failure_texts_id (failures->terms, word.stem);
      if (!affix)
        name.length = length;
    }
  if (name.length == 1 && name.terms[0] != NO_ID)
    footprint->terms[name.terms[0]] = CLUE_NAME;
  if (name.length > 0)
    g_array_append_val (footprint->names, name);
}

static gboolean
text_has_word (const char *text, const char *wanted)
{
  WordPart sought, word;
  if (!word_part_next (&wanted, wanted + strlen (wanted), &sought))
    return FALSE;
  for (const char *end = text + strlen (text); word_part_next (&text, end, &word);)
    if (word.stem == sought.stem)
      return TRUE;
  return FALSE;
}

static Clue
variant_clue (const GPtrArray *variants, const Candidate *candidate)
{
  Clue best = { 0 };
  for (guint i = 0; i < variants->len; i++)
    {
      const char *variant = variants->pdata[i];
      guint paths = 0;
      for (guint j = 0; j < candidate->files->len; j++)
        paths += text_has_word (((FileDiff *)candidate->files->pdata[j])->path, variant);

      double strength = text_has_word (candidate->change->title, variant);
      if (text_has_word (repository_name (candidate->change->repository), variant))
        strength += VARIANT_IN_PATH_STRENGTH;
      else if (paths > 0)
        strength += VARIANT_IN_PATH_STRENGTH * sqrt ((double)paths / candidate->files->len);
      if (strength > best.strength)
        best = (Clue){ strength, variant, strlen (variant) };
    }
  return best;
}

/* Whether @path is @ending, or ends with it after a slash. */
static gboolean
path_ends_with (const char *path, const char *ending)
{
  gssize before = (gssize)strlen (path) - (gssize)strlen (ending);
  return before >= 0 && (before == 0 || path[before - 1] == '/') && g_str_equal (path + before, ending);
}

/* Within one repository, a file's name alone is enough to know it by. */
static Clue
stack_clue (const ClueFinder *finder, const Candidate *candidate, const FailureText *failure)
{
  Clue best = { 0 };
  for (guint i = 0; i < failure->frames->len; i++)
    for (guint j = 0; j < candidate->files->len; j++)
      {
        const char *frame = failure->frames->pdata[i], *path = ((FileDiff *)candidate->files->pdata[j])->path;
        if (!path_ends_with (frame, path) && !path_ends_with (path, frame))
          continue;

        gboolean has_folders = strchr (frame, '/') != NULL && strchr (path, '/') != NULL;
        double strength = has_folders || finder->failures->tests_commits ? 1 : BARE_FRAME_STRENGTH;
        if (strength > best.strength)
          best = (Clue){ strength, frame, strlen (frame), path };
      }
  return best;
}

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

static guint
count_lines (const char *text)
{
  guint count = 0;
  for (; *text != '\0'; text++)
    count += *text == '\n';
  return count;
}

static gboolean
is_harmless (const ClueFinder *finder, const Candidate *candidate)
{
  const FailureTexts *failures = finder->failures;
  for (guint i = 0; i < candidate->files->len; i++)
    if (!path_is_harmless (((FileDiff *)candidate->files->pdata[i])->path, failures->config->harmless_paths))
      return FALSE;
  for (guint i = 0; i < failures->list->len; i++)
    if (stack_clue (finder, candidate, failures->list->pdata[i]).strength >= 1)
      return FALSE;
  return candidate->files->len > 0;
}

static void
footprint_init (Footprint *footprint, const ClueFinder *finder, GHashTable *affixes,
                const Candidate *candidate)
{
  const FailureTexts *failures = finder->failures;
  footprint->terms = g_new0 (guint8, g_hash_table_size (failures->terms) + 1);
  footprint->phrases = g_new0 (Phrase, g_hash_table_size (failures->triples) + 1);
  footprint->names = g_array_new (FALSE, FALSE, sizeof (ProjectName));
  const char *repository = repository_name (candidate->change->repository), *slash = strchr (repository, '/');
  add_name (failures, affixes, footprint, slash != NULL ? slash + 1 : repository);
  for (GStrv image = candidate->change->images; image != NULL && *image != NULL; image++)
    add_name (failures, affixes, footprint, *image);
  for (ClueKind kind = CLUE_TITLE; kind <= CLUE_DIFF; kind++)
    mark_part (failures, footprint, candidate, kind);

  footprint->variant = variant_clue (failures->affected, candidate);
  footprint->for_spared =
      footprint->variant.strength == 0 && variant_clue (failures->spared, candidate).strength >= 1;
  footprint->harmless = is_harmless (finder, candidate);

  /* In a payload of many repositories, functions share their names, and new code is deployed whether or not a
   * test calls it. */
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  const GPtrArray *code = finder->failures->tests_commits ? candidate->files : none;
  footprint->edited = code_names_edited (code);
  footprint->removed = code_names_removed (code);
  footprint->only_adds = !footprint->harmless && diff_only_adds (code);
  for (guint i = 0; i < code->len; i++)
    {
      const FileDiff *file = code->pdata[i];
      if (!path_is_harmless (file->path, failures->config->harmless_paths))
        footprint->rewritten_lines += count_lines (file->removed);
    }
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
      footprint_init (footprint, finder, affixes, &candidates[i]);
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
    {
      g_free (finder->footprints[i].terms);
      g_free (finder->footprints[i].phrases);
      g_array_unref (finder->footprints[i].names);
      g_array_unref (finder->footprints[i].edited);
      g_array_unref (finder->footprints[i].removed);
    }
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
  out_clues[CLUE_STACK] = stack_clue (finder, &finder->candidates[candidate], failure);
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
