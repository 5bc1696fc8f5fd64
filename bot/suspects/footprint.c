#include "bot/suspects/footprint.h"

#include "bot/model/payload.h"
#include "bot/suspects/code_names.h"

#include <math.h>
#include <string.h>

#define INNERMOST_FRAME_GAIN 3 /* the other frames only led there */
#define BARE_FRAME_STRENGTH 0.3
#define VARIANT_IN_PATH_STRENGTH 0.6

/* Up to this many different words, a part of a change counts in full. A larger one matches more by chance. */
static const double USUAL_WORDS[CLUE_COUNT] = { [CLUE_TITLE] = 12, [CLUE_PATH] = 12, [CLUE_DIFF] = 60 };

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
Clue
stack_clue (const FailureTexts *failures, const Candidate *candidate, const FailureText *failure)
{
  Clue best = { 0 };
  for (guint i = 0; i < failure->frames->len; i++)
    for (guint j = 0; j < candidate->files->len; j++)
      {
        const char *frame = failure->frames->pdata[i], *path = ((FileDiff *)candidate->files->pdata[j])->path;
        if (!path_ends_with (frame, path) && !path_ends_with (path, frame))
          continue;

        gboolean has_folders = strchr (frame, '/') != NULL && strchr (path, '/') != NULL;
        double strength = has_folders || failures->tests_commits ? 1 : BARE_FRAME_STRENGTH;
        if (failure->innermost != NULL && path_ends_with (frame, failure->innermost))
          strength *= INNERMOST_FRAME_GAIN;
        if (strength > best.strength)
          best = (Clue){ strength, frame, strlen (frame), path };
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
is_harmless (const FailureTexts *failures, const Candidate *candidate)
{
  for (guint i = 0; i < candidate->files->len; i++)
    if (!path_is_harmless (((FileDiff *)candidate->files->pdata[i])->path, failures->config->harmless_paths))
      return FALSE;
  for (guint i = 0; i < failures->list->len; i++)
    if (stack_clue (failures, candidate, failures->list->pdata[i]).strength >= 1)
      return FALSE;
  return candidate->files->len > 0;
}

void
footprint_init (Footprint *footprint, const FailureTexts *failures, GHashTable *affixes,
                const Candidate *candidate)
{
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
  footprint->harmless = is_harmless (failures, candidate);

  /* In a payload of many repositories, functions share their names, and new code is deployed whether or not a
   * test calls it. */
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  const GPtrArray *code = failures->tests_commits ? candidate->files : none;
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

void
footprint_clear (Footprint *footprint)
{
  g_free (footprint->terms);
  g_free (footprint->phrases);
  g_array_unref (footprint->names);
  g_array_unref (footprint->edited);
  g_array_unref (footprint->removed);
}
