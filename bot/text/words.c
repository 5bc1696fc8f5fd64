#include "bot/text/words.h"

#include "bot/text/shape.h"

#include <string.h>

#define PLACEHOLDERS " id n time duration ip node version path "
#define PLACE_CUES                                                                                           \
  " pod pods ns namespace namespaces container containers deployment daemonset replicaset node dev "         \
  "device interface disk "
#define IDENTITY_CUES " operator clusteroperator alert alertname reason "

#define COMMON_SUBSTANCE 0.3
#define FILLER_SUBSTANCE 0.1
#define STOCK_SUBSTANCE 0.05
#define QUALIFIER_SUBSTANCE 0.1
#define EXCEPTION_SUBSTANCE 0.6 /* the class says what kind of fault it is, not which */
#define LONG_EXCEPTION 21       /* such as NumberFormatException, which is narrow */
#define MAX_QUOTED 60
#define LONG_WORD 14 /* such as NetworkPluginNotReady, which is a phrase in itself */
#define LONG_WORD_SUBSTANCE 2.0

/* FNV-1a */
Term
term_of_text (const char *text, gsize length)
{
  guint32 hash = 2166136261U;
  for (gsize i = 0; i < length; i++)
    hash = (hash ^ (guchar)(g_ascii_isupper (text[i]) ? text[i] | ' ' : text[i])) * 16777619U;
  return hash;
}

Term
term_of_pair (Term first, Term second)
{
  return (((guint64)first << 32 | second) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32;
}

static gboolean
is_letter (char c)
{
  return g_ascii_isalnum (c) || (guchar)c >= 0x80;
}

static gsize
placeholder_length (const char *text)
{
  gsize length = *text == '<' ? 1 + strcspn (text + 1, "<> ") : 0;
  return length > 0 && text[length] == '>' && shape_is_one_of (text + 1, length - 1, PLACEHOLDERS)
             ? length + 1
             : 0;
}

static gsize
word_length (const char *text)
{
  gsize length = 0;
  while (is_letter (text[length])
         || ((text[length] == '-' || text[length] == '_') && is_letter (text[length + 1])))
    length++;
  return length;
}

static gboolean
ends_with (const char *word, gsize length, const char *ending)
{
  gsize size = strlen (ending);
  return length > size && memcmp (word + length - size, ending, size) == 0;
}

static gboolean
is_exception (const char *word, gsize length)
{
  return ends_with (word, length, "Error") || ends_with (word, length, "Exception");
}

static WordRole
role_of (const char *line, const Word *word, const Word *previous)
{
  const char *text = line + word->start;
  if (g_ascii_isdigit (*text))
    return ROLE_IDENTITY;
  if (word->usage & USAGE_EXCEPTION)
    return g_str_has_prefix (text, "Assertion") ? ROLE_NONE : ROLE_IDENTITY;

  int gap = previous != NULL ? word->start - previous->start - previous->length : G_MAXINT;
  /* After a plain space, only a word that is not everyday English is a name: "pod is", "alert was". */
  gboolean is_labelled = gap <= 2 && text[-gap] != ',' && text[-gap] != '.'
                         && (text[-1] != ' ' || (gap == 1 && word->usage == 0));
  if (is_labelled && shape_is_one_of (line + previous->start, previous->length, IDENTITY_CUES))
    return ROLE_IDENTITY;
  if (is_labelled && shape_is_one_of (line + previous->start, previous->length, PLACE_CUES))
    return ROLE_PLACE;
  const char *after = text + word->length;
  if (is_labelled && g_ascii_isdigit (after[-1])
      && shape_is_one_of (line + previous->start, previous->length, " on ")) /* eth0 */
    return ROLE_PLACE;
  /* The kubelet writes pod-<id>_namespace. */
  gboolean follows_id = word->start > 1 && text[-1] == '_' && text[-2] == '>';
  gboolean has_suffix = (after[0] == '-' || after[0] == '_') && after[1] == '<';
  gboolean is_bare_name = !word->is_quoted && memchr (text, '-', word->length) != NULL;
  return follows_id || has_suffix || is_bare_name ? ROLE_PLACE : ROLE_NONE;
}

static gboolean
is_quote (char c)
{
  return c == '\'' || c == '"' || c == '`';
}

static gboolean
stands_in_quotes (const char *line, const char *word, gsize length)
{
  const char *open = word, *close = word + length;
  while (open > line && open[-1] != ' ' && !is_quote (open[-1]))
    open--;
  while (*close != '\0' && *close != ' ' && !is_quote (*close))
    close++;
  /* A quoted word before a colon is a key of JSON. */
  return open > line && is_quote (open[-1]) && is_quote (*close) && close - open <= MAX_QUOTED
         && !(*close == '"' && close[1] == ':' && close[2] != ' ');
}

/* Whether what stands at @after, the end of a word, joins it to the next in one name. */
static gboolean
continues_name (const char *after)
{
  gsize joint = strspn (after, "./\\:@");
  while (joint > 0 && placeholder_length (after + joint) > 0)
    joint += placeholder_length (after + joint)
             + strspn (after + joint + placeholder_length (after + joint), "./\\:@-");
  return joint > 0 && (joint > 1 || *after != ':') && is_letter (after[joint]);
}

static gboolean
has_only_letters (const char *text, gsize length)
{
  while (length > 0 && g_ascii_isalpha (text[length - 1]))
    length--;
  return length == 0;
}

static GArray *
split (const char *line)
{
  GArray *words = g_array_sized_new (FALSE, FALSE, sizeof (Word), 16);
  gboolean after_colon = FALSE, has_quotes = strpbrk (line, "'\"`") != NULL;
  for (const char *text = line; *text != '\0' && text - line < G_MAXINT16;)
    {
      if (!is_letter (*text))
        {
          after_colon |= text[0] == ':' && text[1] == ' ';
          text += MAX (1, placeholder_length (text));
          continue;
        }
      Word word = { .start = text - line, .length = MIN (word_length (text), G_MAXINT16) };
      word.term = term_of_text (text, word.length);
      word.usage = stop_word_usage (text, word.length);
      word.usage |= g_ascii_isupper (*text) && is_exception (text, word.length) ? USAGE_EXCEPTION : 0;
      word.starts_clause = after_colon;
      word.is_quoted = has_quotes && stands_in_quotes (line, text, word.length);
      word.is_qualifier = continues_name (text + word.length);
      /* A file is known by its name, not by its extension. */
      if (word.is_qualifier
          && shape_is_source_file (text, word.length + 1 + word_length (text + word.length + 1)))
        word.is_qualifier = FALSE;
      word.is_plain = !word.is_qualifier && !(word.usage & USAGE_FILLER) && word.length > 1
                      && has_only_letters (text, word.length);
      word.role = role_of (line, &word, words->len > 0 ? &g_array_index (words, Word, words->len - 1) : NULL);
      g_array_append_val (words, word);
      text += word.length;
      after_colon = FALSE;
    }
  return words;
}

/* From a phrase's first Term to a list of the phrases' words. */
static GHashTable *
phrase_table (void)
{
  static GHashTable *table;
  if (g_once_init_enter (&table))
    {
      GHashTable *phrases = g_hash_table_new (NULL, NULL);
      for (guint i = 0; stock_phrases[i] != NULL; i++)
        {
          GArray *words = split (stock_phrases[i]);
          gpointer first = GUINT_TO_POINTER (g_array_index (words, Word, 0).term);
          g_hash_table_insert (phrases, first, g_slist_prepend (g_hash_table_lookup (phrases, first), words));
        }
      g_once_init_leave (&table, phrases);
    }
  return table;
}

static void
mark_phrase (Word *words, guint count, const GArray *phrase)
{
  for (guint i = 0; i < phrase->len; i++)
    if (i == count || words[i].term != g_array_index (phrase, Word, i).term)
      return;
  for (guint i = 0; i < phrase->len; i++)
    {
      words[i].is_stock = TRUE;
      words[i].role = words[i].role == ROLE_PLACE ? ROLE_NONE : words[i].role;
    }
}

GArray *
words_split (const char *normalised)
{
  GArray *words = split (normalised);
  for (guint i = 0; i < words->len; i++)
    {
      Word *word = &g_array_index (words, Word, i);
      for (GSList *phrase = g_hash_table_lookup (phrase_table (), GUINT_TO_POINTER (word->term));
           phrase != NULL; phrase = phrase->next)
        mark_phrase (word, words->len - i, phrase->data);
    }
  return words;
}

double
word_substance (const Word *word)
{
  if (word->is_stock)
    return STOCK_SUBSTANCE;
  if (word->is_qualifier)
    return QUALIFIER_SUBSTANCE;
  if (word->is_quoted && word->length < LONG_WORD)
    return 1;
  if (word->usage & USAGE_FILLER || word->length == 1)
    return FILLER_SUBSTANCE;
  if (word->usage & USAGE_COMMON)
    return COMMON_SUBSTANCE;
  if (word->usage & USAGE_EXCEPTION)
    return word->length >= LONG_EXCEPTION ? 2 * EXCEPTION_SUBSTANCE : EXCEPTION_SUBSTANCE;
  return word->length >= LONG_WORD && word->role != ROLE_PLACE ? LONG_WORD_SUBSTANCE : 1;
}

gboolean
words_have (const GArray *words, guint count, Term term)
{
  for (guint i = 0; i < count; i++)
    if (word_at (words, i)->term == term)
      return TRUE;
  return FALSE;
}

double
words_substance (const GArray *words)
{
  double substance = 0;
  for (guint i = 0; i < words->len; i++)
    substance += words_have (words, i, word_at (words, i)->term) ? 0 : word_substance (word_at (words, i));
  return substance;
}

double
text_substance (const char *normalised)
{
  g_autoptr (GArray) words = words_split (normalised);
  return words_substance (words);
}

gboolean
words_report_fault (const char *normalised, const GArray *words)
{
  static const char *const endings[] = { "Failed", "Failure", "BackOff", "NotReady" };
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = word_at (words, i);
      if (word->is_qualifier)
        continue;
      if (word->usage & (USAGE_FAULT | USAGE_EXCEPTION) || word->is_stock)
        return TRUE;
      for (guint k = 0; k < G_N_ELEMENTS (endings); k++)
        if (ends_with (normalised + word->start, word->length, endings[k]))
          return TRUE;
    }
  return FALSE;
}
