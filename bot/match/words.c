#include "bot/match/words.h"

#include "bot/read/shape.h"

#include <string.h>

#define PLACEHOLDERS " id n time duration ip node version path "
#define PLACE_CUES                                                                                           \
  " pod pods ns namespace namespaces container containers deployment daemonset replicaset node "
#define DEVICE_CUES " on dev device interface disk " /* before a numbered name, such as eth0 */
#define IDENTITY_CUES " operator clusteroperator alert alertname reason "

#define COMMON_SUBSTANCE 0.3
#define FILLER_SUBSTANCE 0.1
#define STOCK_SUBSTANCE 0.05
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

static WordRole
role_of (const char *line, const Word *word, const Word *previous)
{
  const char *text = line + word->start;
  if (g_ascii_isdigit (*text))
    return ROLE_IDENTITY;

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
      && shape_is_one_of (line + previous->start, previous->length, DEVICE_CUES))
    return ROLE_PLACE;
  /* The kubelet writes pod-<id>_namespace. */
  gboolean follows_id = word->start > 1 && text[-1] == '_' && text[-2] == '>';
  gboolean has_suffix = (after[0] == '-' || after[0] == '_') && after[1] == '<';
  return follows_id || has_suffix || memchr (text, '-', word->length) != NULL ? ROLE_PLACE : ROLE_NONE;
}

static GArray *
split (const char *line)
{
  GArray *words = g_array_sized_new (FALSE, FALSE, sizeof (Word), 16);
  gboolean after_colon = FALSE;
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
      word.usage = commonplace_usage (text, word.length);
      word.starts_clause = after_colon;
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
      for (guint i = 0; commonplace_phrases[i] != NULL; i++)
        {
          GArray *words = split (commonplace_phrases[i]);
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
words_split (const char *masked)
{
  GArray *words = split (masked);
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
  if (word->usage & USAGE_FILLER || word->length == 1)
    return FILLER_SUBSTANCE;
  if (word->usage & USAGE_COMMON)
    return COMMON_SUBSTANCE;
  return word->length >= LONG_WORD && word->role != ROLE_PLACE ? LONG_WORD_SUBSTANCE : 1;
}
