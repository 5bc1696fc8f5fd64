#include "bot/match/runs/repeats.h"

#include "bot/model/failure.h"
#include "bot/text/digest.h"
#include "bot/text/normalise.h"

#include <string.h>

/* Many lines end in something shorter by chance. */
#define MIN_ENDING 30
#define MIN_QUOTED_ENDING 8

struct Repeats
{
  GHashTable *kinds; /* LineHash to Repeat */
  gsize longest;     /* of those lines */
};

static void
add (Repeats *repeats, const char *normalised, Repeat kind)
{
  LineHash hash = digest_line (normalised);
  repeats->longest = MAX (repeats->longest, strlen (normalised));
  if (*normalised != '\0' && GPOINTER_TO_UINT (g_hash_table_lookup (repeats->kinds, &hash)) < kind)
    g_hash_table_insert (repeats->kinds, g_memdup2 (&hash, sizeof hash), GUINT_TO_POINTER (kind));
}

static void
add_failure (Repeats *repeats, const Failure *failure, GString *normalised)
{
  g_autofree char *quoted = g_strconcat ("\"", failure->test, "\"", NULL);
  normalise_line (quoted, -1, normalised);
  add (repeats, normalised->str, REPEAT_TEST_NAME);
  normalise_line (failure->test, -1, normalised);
  add (repeats, normalised->str, REPEAT_TEST_NAME);

  /* A wrapper's text is the end of a log, and is matched nowhere but there. */
  for (LineWalk walk = { .rest = failure->wrapper ? "" : failure->text }; line_walk_next (&walk);)
    {
      normalise_line (walk.line, walk.length, normalised);
      add (repeats, normalised->str, failure_is_hard (failure) ? REPEAT_FAILURE : REPEAT_TOLERATED);
    }
}

Repeats *
repeats_new (GPtrArray *failures)
{
  Repeats *repeats = g_new0 (Repeats, 1);
  repeats->kinds = hash_set_new ();
  g_autoptr (GString) normalised = g_string_new (NULL);
  for (guint i = 0; i < failures->len; i++)
    add_failure (repeats, failures->pdata[i], normalised);
  return repeats;
}

void
repeats_free (Repeats *repeats)
{
  g_hash_table_unref (repeats->kinds);
  g_free (repeats);
}

Repeat
repeats_find (const Repeats *repeats, const char *normalised)
{
  Repeat found = REPEAT_NONE;
  guint64 state = DIGEST_START;
  gsize length = strlen (normalised);
  for (gsize start = length; start-- > length - MIN (length, repeats->longest);)
    {
      state = digest_step (state, normalised[start]);
      gsize needed = normalised[start] == '"' ? MIN_QUOTED_ENDING : MIN_ENDING;
      if (start > 0 && (normalised[start - 1] != ' ' || length - start < needed))
        continue;
      LineHash hash = digest_finish (state);
      Repeat kind = GPOINTER_TO_UINT (g_hash_table_lookup (repeats->kinds, &hash));
      found = kind != REPEAT_NONE ? kind : found;
    }
  return found;
}
