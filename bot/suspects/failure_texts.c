#include "bot/suspects/failure_texts.h"

#include "bot/model/link.h"
#include "bot/text/fault.h"
#include "bot/text/prefix.h"
#include "bot/text/shape.h"

#include <math.h>
#include <string.h>

#define SALIENCE_TROUBLE 1.0
#define SALIENCE_PLAIN 0.6
#define SALIENCE_NARRATION 0.2
#define SALIENCE_JOB 0.4
#define MAX_SALIENCE 3.0
#define SHORT_TEXT_TERMS 12.0

static void
failure_text_free (FailureText *failure)
{
  g_array_unref (failure->tokens);
  g_array_unref (failure->terms);
  g_ptr_array_unref (failure->frames);
  g_array_unref (failure->mentions);
  g_free (failure);
}

FailureTexts *
failure_texts_new (const SuspectsConfig *config)
{
  FailureTexts *failures = g_new0 (FailureTexts, 1);
  failures->list = g_ptr_array_new_with_free_func ((GDestroyNotify)failure_text_free);
  failures->terms = g_hash_table_new (NULL, NULL);
  failures->triples = g_hash_table_new (NULL, NULL);
  failures->affected = g_ptr_array_new ();
  failures->spared = g_ptr_array_new ();
  failures->config = config;
  failures->everyday = stems_of_texts (config->everyday_words);
  failures->strings = g_string_chunk_new (FAILURE_TEXT_MAX_BYTES);
  return failures;
}

void
failure_texts_free (FailureTexts *failures)
{
  g_ptr_array_unref (failures->list);
  g_hash_table_unref (failures->terms);
  g_hash_table_unref (failures->triples);
  g_ptr_array_unref (failures->affected);
  g_ptr_array_unref (failures->spared);
  g_hash_table_unref (failures->everyday);
  g_string_chunk_free (failures->strings);
  g_free (failures);
}

static gboolean
has_any (const char *text, const char *const *marks, char *(*search) (const char *, const char *))
{
  for (; *marks != NULL; marks++)
    if (search (text, *marks) != NULL)
      return TRUE;
  return FALSE;
}

static double
line_salience (const char *printed, const Line *line)
{
  if (line == NULL || line->kind == LINE_SCAFFOLD || prefix_read (printed).is_minor)
    return SALIENCE_NARRATION;
  return line->kind == LINE_MESSAGE ? SALIENCE_TROUBLE : SALIENCE_PLAIN;
}

static guint
intern (GHashTable *ids, gsize key)
{
  guint id = failure_texts_id (ids, key);
  if (id == NO_ID)
    {
      id = g_hash_table_size (ids);
      g_hash_table_insert (ids, GSIZE_TO_POINTER (key), GUINT_TO_POINTER (id + 1));
    }
  return id;
}

/* Where the words of a line go on after @word, if that is in the folders of a checkout: those of a source
 * file's absolute path among @files, up to a host's name such as github.com. Otherwise NULL. */
static const char *
checkout_end (const GPtrArray *files, const char *line, const WordPart *word)
{
  for (guint i = 0; files != NULL && word->start > line && i < files->len; i++)
    {
      const char *file = files->pdata[i];
      if (*file != '/' || !shape_is_source_file (file, strlen (file))
          || !g_str_has_prefix (word->start - 1, file))
        continue;

      const char *folder = word->start, *end = word->start - 1 + strlen (file);
      for (const char *slash; (slash = memchr (folder, '/', end - folder)) != NULL; folder = slash + 1)
        if (slash > folder + 1 && memchr (folder + 1, '.', slash - folder - 1) != NULL)
          break;
      return folder > word->start ? folder : NULL;
    }
  return NULL;
}

/* @files are those that the line names, or NULL. */
static void
add_line (FailureTexts *failures, FailureText *failure, const char *line, gsize length,
          const GPtrArray *files, Token token)
{
  gsize first = 0, second = 0;
  for (const char *at = line; word_part_next (&at, line + length, &token.word);)
    {
      const char *after_checkout = checkout_end (files, line, &token.word);
      if (after_checkout != NULL)
        {
          at = after_checkout;
          continue;
        }

      token.starts_line = second == 0;
      token.everyday = word_part_is_among (&token.word, failures->everyday);
      token.term = intern (failures->terms, token.word.stem);
      token.triple =
          first != 0 ? intern (failures->triples, word_triple (first, second, token.word.stem)) : NO_ID;
      g_array_append_val (failure->tokens, token);
      first = second;
      second = token.word.stem;
    }
}

double
salience_of_repeats (double sum)
{
  return MIN (log2 (1 + sum), MAX_SALIENCE);
}

static void
list_terms (FailureText *failure)
{
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < failure->tokens->len; i++)
    {
      const Token *token = &g_array_index (failure->tokens, Token, i);
      guint place = intern (places, token->word.stem);
      if (place == failure->terms->len)
        g_array_append_vals (failure->terms, &(FailureTerm){ i, 0 }, 1);
      FailureTerm *term = &g_array_index (failure->terms, FailureTerm, place);
      term->salience += token->salience;
    }

  g_autoptr (GHashTable) job_words = stems_of_texts ((char *[]){ (char *)failure->job, NULL });
  double telling = 0;
  for (guint i = 0; i < failure->terms->len; i++)
    {
      FailureTerm *term = &g_array_index (failure->terms, FailureTerm, i);
      const Token *token = &g_array_index (failure->tokens, Token, term->token);
      /* A job's name comes back in its steps' names and its URLs, whatever went wrong. */
      if (word_part_is_among (&token->word, job_words))
        term->salience = SALIENCE_JOB;
      if (!token->everyday)
        telling += MIN (term->salience, SALIENCE_TROUBLE);
      term->salience = salience_of_repeats (term->salience);
    }
  failure->breadth = sqrt (MAX (1, telling / SHORT_TEXT_TERMS));
}

/* A frame's file, or else the files that a message names, as a compiler's does. */
static GPtrArray *
files_of_line (const char *printed, const Line *line)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  if (line != NULL && line->file != NULL)
    {
      g_ptr_array_add (files, g_strdup (line->file));
      return files;
    }
  g_auto (GStrv) words = g_strsplit_set (printed, " \t\r\"'`()[]<>=:,;", -1);
  for (GStrv word = words; *word != NULL; word++)
    {
      const char *slash = strrchr (*word, '/');
      if (shape_is_source_file (*word, strlen (*word)) || (slash != NULL && strchr (slash, '.') != NULL))
        g_ptr_array_add (files, g_strdup (*word));
    }
  return files;
}

static void
add_message_line (FailureTexts *failures, FailureText *failure, const char *start, gsize length)
{
  g_autofree char *printed = g_strndup (start, length);
  g_autoptr (GPtrArray) read = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free);
  line_read (&(LineContext){ 0 }, printed, 1, ORIGIN_MACHINE, read);
  const Line *line = read->len > 0 ? line_at (read, read->len - 1) : NULL;

  g_autoptr (GPtrArray) files = files_of_line (printed, line);
  for (guint i = 0; i < files->len; i++)
    {
      char *frame = g_string_chunk_insert_const (failures->strings, files->pdata[i]);
      if (!g_ptr_array_find (failure->frames, frame, NULL))
        g_ptr_array_add (failure->frames, frame);
    }
  add_line (failures, failure, start, length, files,
            (Token){ .salience = line_salience (printed, line), .in_message = TRUE });
}

static const char *
keep_text (FailureTexts *failures, const char *text)
{
  gsize length = strlen (text);
  g_autofree char *ends = length <= FAILURE_TEXT_MAX_BYTES
                              ? NULL
                              : g_strdup_printf ("%.*s\n%s", FAILURE_TEXT_MAX_BYTES / 2, text,
                                                 text + length - FAILURE_TEXT_MAX_BYTES / 2);
  return g_string_chunk_insert (failures->strings, ends != NULL ? ends : text);
}

FailureText *
failure_texts_add (FailureTexts *failures, const char *job, const char *test, const char *text, double weight)
{
  FailureText *failure = g_new0 (FailureText, 1);
  failure->job = g_string_chunk_insert_const (failures->strings, job);
  failure->test = test != NULL ? keep_text (failures, test) : NULL;
  failure->text = keep_text (failures, text != NULL ? text : "");
  failure->weight = weight;
  failure->tokens = g_array_new (FALSE, FALSE, sizeof (Token));
  failure->terms = g_array_new (FALSE, FALSE, sizeof (FailureTerm));
  failure->frames = g_ptr_array_new ();
  failure->mentions = g_array_new (FALSE, FALSE, sizeof (OwnerMention));
  g_ptr_array_add (failures->list, failure);

  if (test != NULL)
    add_line (failures, failure, failure->test, strlen (failure->test), NULL,
              (Token){ .salience = SALIENCE_TROUBLE });
  for (const char *line = failure->text; *line != '\0'; line += strspn (line, "\n"))
    {
      gsize length = strcspn (line, "\n");
      add_message_line (failures, failure, line, length);
      line += length;
    }
  add_line (failures, failure, failure->job, strlen (failure->job), NULL,
            (Token){ .salience = SALIENCE_JOB });
  list_terms (failure);
  g_autoptr (Fault) fault = failure->frames->len > 1 ? fault_read (test, failure->text) : NULL;
  if (fault != NULL && fault->n_frames > 1 && fault->frames[0].file != NULL)
    failure->innermost = g_string_chunk_insert_const (failures->strings, fault->frames[0].file);
  failure->outage =
      has_any (failure->text, (const char *const *)failures->config->outage_phrases, strcasestr);
  return failure;
}

void
failure_texts_add_variant (FailureTexts *failures, const char *word, gboolean affected)
{
  GPtrArray *words = affected ? failures->affected : failures->spared;
  char *kept = g_string_chunk_insert_const (failures->strings, word);
  if (!g_ptr_array_find (words, kept, NULL))
    g_ptr_array_add (words, kept);
}

double *
failure_texts_shares (const FailureTexts *failures)
{
  guint count = failures->list->len;
  FailureText *const *list = (FailureText *const *)failures->list->pdata;
  double *shares = g_new0 (double, count + 1);
  double total = 0;
  for (guint i = 0; i < count; i++)
    {
      double job_weight = 0;
      for (guint j = 0; j < count; j++)
        job_weight += list[j]->job == list[i]->job ? list[j]->weight : 0;
      /* A job with nothing but faint failures has less than a full say. */
      shares[i] = list[i]->weight / MAX (1, job_weight);
      total += shares[i];
    }
  for (guint i = 0; i < count; i++)
    shares[i] /= total;
  return shares;
}

char *
unusual_lines_join (const GPtrArray *lines, gboolean console)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < lines->len; i++)
    {
      const UnusualLine *line = lines->pdata[i];
      if (!line->console == !console)
        g_string_append_printf (text, "%s\n", line->text);
    }
  return g_string_free (text, FALSE);
}
