#include "bot/search/prefilter.h"

#include "bot/search/key_choice.h"
#include "bot/util/error.h"

#include <string.h>

/* Outlines are only right for ASCII, so this makes every other line a candidate. */
#define OUTLINE_OF_NON_ASCII "[\\x80-\\xff]"

static GArray *
indexes_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (guint));
}

/* @users maps a literal to the indexes of the patterns that it stands for. */
static void
add_user (GHashTable *users, const char *literal, guint pattern)
{
  GArray *indexes = g_hash_table_lookup (users, literal);
  if (indexes == NULL)
    {
      indexes = indexes_new ();
      g_hash_table_insert (users, g_strdup (literal), indexes);
    }
  g_array_append_val (indexes, pattern);
}

static gboolean
compile_literals (Prefilter *prefilter, GHashTable *users, GError **error)
{
  guint count = 0;
  g_autofree const char **literals = (const char **)g_hash_table_get_keys_as_array (users, &count);
  if (count == 0)
    return TRUE;

  g_autofree unsigned *flags = g_new (unsigned, count);
  g_autofree unsigned *ids = g_new (unsigned, count);
  g_autofree size_t *lengths = g_new (size_t, count);
  for (guint i = 0; i < count; i++)
    {
      flags[i] = HS_FLAG_CASELESS;
      ids[i] = i;
      lengths[i] = strlen (literals[i]);
      g_ptr_array_add (prefilter->by_literal, g_array_ref (g_hash_table_lookup (users, literals[i])));
    }

  hs_compile_error_t *problem = NULL;
  if (hs_compile_lit_multi (literals, flags, ids, lengths, count, HS_MODE_BLOCK, NULL, &prefilter->literals,
                            &problem)
      == HS_SUCCESS)
    return TRUE;
  g_set_error (error, REGBOT_ERROR, ERROR_FAILED, "cannot compile %u literals: %s", count, problem->message);
  hs_free_compile_error (problem);
  return FALSE;
}

/* Outlines that are too intricate for Vectorscan only cost speed: their patterns go unfiltered. */
static void
compile_outlines (Prefilter *prefilter, GPtrArray *outlines)
{
  if (outlines->len == 0)
    return;
  g_ptr_array_add (outlines, g_strdup (OUTLINE_OF_NON_ASCII));

  hs_compile_error_t *problem = NULL;
  if (hs_compile_multi ((const char *const *)outlines->pdata, NULL, NULL, outlines->len, HS_MODE_BLOCK, NULL,
                        &prefilter->outlines, &problem)
      == HS_SUCCESS)
    return;
  g_debug ("scanning without outlines: %s", problem->message);
  hs_free_compile_error (problem);
  g_array_append_vals (prefilter->unfiltered, prefilter->outlined->data, prefilter->outlined->len);
  g_array_set_size (prefilter->outlined, 0);
}

static void
group_patterns (Prefilter *prefilter, GPtrArray *patterns, GHashTable *users, GPtrArray *outlines)
{
  g_autoptr (KeyChoice) choice = key_choice_new (patterns);
  for (guint i = 0; i < patterns->len; i++)
    {
      g_auto (GStrv) keys = key_choice_pick (choice, patterns->pdata[i]);
      if (keys != NULL)
        {
          for (char **key = keys; *key != NULL; key++)
            add_user (users, *key, i);
          add_user (users, PATTERN_KELVIN_SIGN, i);
          add_user (users, PATTERN_LONG_S, i);
          continue;
        }
      char *outline = pattern_outline (patterns->pdata[i]);
      g_array_append_val (outline != NULL ? prefilter->outlined : prefilter->unfiltered, i);
      if (outline != NULL)
        g_ptr_array_add (outlines, outline);
    }
}

static gboolean
make_room (Prefilter *prefilter, const hs_database_t *database, GError **error)
{
  hs_error_t status = database != NULL ? hs_alloc_scratch (database, &prefilter->scratch) : HS_SUCCESS;
  return status == HS_SUCCESS
         || fail (error, "Vectorscan cannot allocate its scratch space (error %d)", status);
}

Prefilter *
prefilter_new (GPtrArray *patterns, GError **error)
{
  if (hs_valid_platform () != HS_SUCCESS)
    return fail_null (error, "this processor lacks the vector instructions that Vectorscan needs");

  g_autoptr (Prefilter) prefilter = g_new0 (Prefilter, 1);
  prefilter->by_literal = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
  prefilter->outlined = indexes_new ();
  prefilter->unfiltered = indexes_new ();

  g_autoptr (GHashTable) users =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  g_autoptr (GPtrArray) outlines = g_ptr_array_new_with_free_func (g_free);
  group_patterns (prefilter, patterns, users, outlines);
  compile_outlines (prefilter, outlines);
  if (!compile_literals (prefilter, users, error) || !make_room (prefilter, prefilter->literals, error)
      || !make_room (prefilter, prefilter->outlines, error))
    return NULL;
  return g_steal_pointer (&prefilter);
}

void
prefilter_free (Prefilter *prefilter)
{
  hs_free_database (prefilter->literals);
  hs_free_database (prefilter->outlines);
  hs_free_scratch (prefilter->scratch);
  g_ptr_array_unref (prefilter->by_literal);
  g_array_unref (prefilter->outlined);
  g_array_unref (prefilter->unfiltered);
  g_free (prefilter);
}
