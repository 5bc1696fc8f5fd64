#include "bot/text/keys.h"

#include "bot/text/test_name.h"

#include <string.h>

#define MAX_KEYS 16   /* of a statement, from its end, where the cause is */
#define KEY_MARK 2    /* keeps a key apart from the term for two adjacent words */
#define LONG_NUMBER 4 /* digits */
#define MAX_PAIRS 12
#define ROOT_OWN_WORDS 3
#define OPENING_WORDS 10

static void
add_key (GArray *keys, Term first, Term second)
{
  gint64 key = term_of_pair (KEY_MARK, term_of_pair (first, second));
  g_array_append_val (keys, key);
}

Term
values_key (const Statement *statement)
{
  const char *values = statement != NULL ? statement->values : "";
  return strchr (values, ' ') != strrchr (values, ' ')
             ? term_of_pair (KEY_MARK, term_of_text (values, strlen (values)))
             : 0;
}

void
statement_keys (const Statement *statement, GArray *keys)
{
  const GArray *words = statement->line->words->len > 2 ? statement->line->words : statement->words;
  const Word *later = NULL;
  guint count = 0;
  for (guint i = words->len; i-- > 0;)
    {
      const Word *word = word_at (words, i);
      if (word->usage & USAGE_FILLER || word->role == ROLE_PLACE || word->is_qualifier)
        continue;
      /* A quotation may be cut short, so the first words count however many follow. */
      gboolean is_telling = later != NULL && !(word->is_stock && later->is_stock);
      if (is_telling && (count++ < MAX_KEYS || i < OPENING_WORDS))
        add_key (keys, word->term, later->term);
      later = word;
    }
  if (count == 0 && later != NULL)
    add_key (keys, later->term, 0);
}

GArray *
line_keys (const Line *line)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (line->words->len == 1)
    g_array_append_vals (keys, &(gint64){ word_at (line->words, 0)->term }, 1);
  for (guint i = line->words->len; i-- > 1 && keys->len < MAX_PAIRS;)
    {
      const Word *word = word_at (line->words, i);
      g_array_append_vals (keys, &(gint64){ term_of_pair (word[-1].term, word->term) }, 1);
    }
  return keys;
}

static int
key_compare (gconstpointer a, gconstpointer b)
{
  gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;
  return (first > second) - (first < second);
}

void
keys_sort (GArray *keys)
{
  g_array_sort (keys, key_compare);
  guint kept = 0;
  for (guint i = 0; i < keys->len; i++)
    if (kept == 0 || g_array_index (keys, gint64, i) != g_array_index (keys, gint64, kept - 1))
      g_array_index (keys, gint64, kept++) = g_array_index (keys, gint64, i);
  g_array_set_size (keys, kept);
}

Term
frame_key (const Frame *frame)
{
  return term_of_pair (KEY_MARK, term_of_text (frame->function, strlen (frame->function)));
}

GArray *
fault_keys (const Fault *fault)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (fault_cause (fault) != NULL)
    statement_keys (fault_cause (fault), keys);
  if (fault->test != NULL)
    add_key (keys, test_name_key (fault->test), 1);
  if (fault->n_frames > 0 && fault->frames[0].function != NULL)
    g_array_append_vals (keys, &(gint64){ frame_key (&fault->frames[0]) }, 1);
  keys_sort (keys);
  return keys;
}

Term
term_of_detail (const char *text, gsize length)
{
  return term_of_pair (0, term_of_text (text, length));
}

GArray *
fault_lone_keys (const Fault *fault)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  Line *name = fault->test != NULL ? line_of_test (fault->test) : NULL;
  for (guint i = 0; name != NULL && i < name->words->len; i++)
    {
      const Word *word = word_at (name->words, i);
      g_autofree char *text = g_strndup (name->text + word->start, word->length);
      if (name->words->len == 1 || text_names_test (text, fault->test))
        g_array_append_vals (keys, &(gint64){ word->term }, 1);
    }
  g_clear_pointer (&name, line_free);

  g_auto (GStrv) values =
      g_strsplit_set (fault_cause (fault) != NULL ? fault_cause (fault)->values : "", " .-", -1);
  for (GStrv value = values; *value != NULL && keys->len < MAX_KEYS; value++)
    if (strlen (*value) >= LONG_NUMBER)
      g_array_append_vals (keys, &(gint64){ term_of_detail (*value, strlen (*value)) }, 1);
  return keys;
}

LineHash
text_root (const char *normalised)
{
  g_autoptr (GArray) words = words_split (normalised);
  LineHash root = digest_line ("");
  guint own = 0;
  for (guint i = words->len; i-- > 0;)
    {
      const Word *word = word_at (words, i);
      gboolean is_name = word->role == ROLE_PLACE
                         || memchr (normalised + word->start, '_', word->length) != NULL
                         || (word->start > 0 && normalised[word->start - 1] == '>');
      if (!is_name || word->role == ROLE_IDENTITY)
        {
          root = digest_pair (root, word->term);
          own += word_substance (word) >= 1 && !g_ascii_isdigit (normalised[word->start]);
        }
      if (own >= ROOT_OWN_WORDS && word->starts_clause)
        return root;
    }
  return own > 0 ? root : digest_line (normalised);
}

LineHash
words_opening (const GArray *words)
{
  LineHash opening = 0;
  for (guint i = 0, count = 0; i < words->len && count < OPENING_WORDS; i++)
    if (word_at (words, i)->role != ROLE_PLACE)
      {
        opening = digest_pair (opening, word_at (words, i)->term);
        count++;
      }
  return opening;
}

LineHash
text_opening (const char *normalised)
{
  g_autoptr (GArray) words = words_split (normalised);
  return words_opening (words);
}
