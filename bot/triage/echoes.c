#include "bot/triage/echoes.h"

#include "bot/read/mask.h"
#include "bot/triage/digest.h"

#include <string.h>

/* Many lines end in something shorter by chance. */
#define MIN_ENDING 30
#define MIN_QUOTED_ENDING 8

struct Echoes
{
  GHashTable *kinds; /* LineHash to Echo */
};

static void
add (Echoes *echoes, const char *masked, Echo kind)
{
  LineHash hash = digest_line (masked);
  if (*masked != '\0' && GPOINTER_TO_UINT (g_hash_table_lookup (echoes->kinds, &hash)) < kind)
    g_hash_table_insert (echoes->kinds, g_memdup2 (&hash, sizeof hash), GUINT_TO_POINTER (kind));
}

static void
add_failure (Echoes *echoes, const Failure *failure, GString *masked)
{
  g_autofree char *quoted = g_strconcat ("\"", failure->test, "\"", NULL);
  mask_line (quoted, -1, masked);
  add (echoes, masked->str, ECHO_TEST_NAME);
  mask_line (failure->test, -1, masked);
  add (echoes, masked->str, ECHO_TEST_NAME);

  /* A wrapper's text is the end of a log, and is matched nowhere but there. */
  for (LineWalk walk = { .rest = failure->wrapper ? "" : failure->text }; line_walk_next (&walk);)
    {
      mask_line (walk.line, walk.length, masked);
      add (echoes, masked->str, failure_is_hard (failure) ? ECHO_FAILURE : ECHO_TOLERATED);
    }
}

Echoes *
echoes_new (GPtrArray *failures)
{
  Echoes *echoes = g_new (Echoes, 1);
  echoes->kinds = hash_set_new ();
  g_autoptr (GString) masked = g_string_new (NULL);
  for (guint i = 0; i < failures->len; i++)
    add_failure (echoes, failures->pdata[i], masked);
  return echoes;
}

void
echoes_free (Echoes *echoes)
{
  g_hash_table_unref (echoes->kinds);
  g_free (echoes);
}

Echo
echoes_find (const Echoes *echoes, const char *masked)
{
  Echo found = ECHO_NONE;
  guint64 state = DIGEST_START;
  gsize length = g_hash_table_size (echoes->kinds) > 0 ? strlen (masked) : 0;
  for (gsize start = length; start-- > 0;)
    {
      state = digest_step (state, masked[start]);
      gsize needed = masked[start] == '"' ? MIN_QUOTED_ENDING : MIN_ENDING;
      if (start > 0 && (masked[start - 1] != ' ' || length - start < needed))
        continue;
      LineHash hash = digest_finish (state);
      Echo kind = GPOINTER_TO_UINT (g_hash_table_lookup (echoes->kinds, &hash));
      found = kind != ECHO_NONE ? kind : found;
    }
  return found;
}
