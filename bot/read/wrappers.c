#include "bot/read/wrappers.h"

#include "bot/model/failure.h"
#include "bot/util/glob.h"

#include <string.h>

/* A shorter name could be in a step's output by chance. */
#define MIN_QUOTED_NAME 12
/* Bounds the comparison of each step with each test. */
#define MAX_COMPARED 200

static void
mark_parents (GPtrArray *tests)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < tests->len; i++)
    g_hash_table_insert (by_name, ((Failure *)tests->pdata[i])->test, tests->pdata[i]);

  for (guint i = 0; i < tests->len; i++)
    {
      const Failure *child = tests->pdata[i];
      g_autofree char *name = g_strdup (child->test);
      for (char *slash; (slash = strrchr (name, '/')) != NULL;)
        {
          *slash = '\0';
          Failure *parent = g_hash_table_lookup (by_name, name);
          if (parent != NULL && g_str_equal (parent->suite, child->suite))
            parent->wrapper = TRUE;
        }
    }
}

/* A step named "... TARGET-STEP ..." keeps its files in TARGET/STEP/. */
static gboolean
holds_report (const Failure *step, const Failure *test)
{
  g_auto (GStrv) parts = g_strsplit (test->file, "/", -1);
  for (guint i = 0; i + 2 < g_strv_length (parts); i++)
    {
      g_autofree char *name = g_strdup_printf (" %s-%s ", parts[i], parts[i + 1]);
      if (strstr (step->test, name) != NULL)
        return TRUE;
    }
  return FALSE;
}

static gboolean
repeats_a_test (const Failure *step, GPtrArray *tests)
{
  for (guint i = 0; i < MIN (tests->len, MAX_COMPARED); i++)
    {
      const Failure *test = tests->pdata[i];
      if ((strlen (test->test) >= MIN_QUOTED_NAME && strstr (step->text, test->test))
          || holds_report (step, test))
        return TRUE;
    }
  return FALSE;
}

/* Another step can lie inside the outermost wrappers only; a test, inside any. */
static gboolean
wraps_a_failure (const Failure *step, GPtrArray *steps, GPtrArray *tests, const LogsConfig *config)
{
  int level = glob_find (config->wrappers, step->test);
  for (guint i = 0; level == 0 && i < MIN (steps->len, MAX_COMPARED); i++)
    if (glob_find (config->wrappers, ((Failure *)steps->pdata[i])->test) != 0)
      return TRUE;
  return level >= 0 && tests->len > 0;
}

void
wrappers_mark (GPtrArray *failures, const LogsConfig *config)
{
  g_autoptr (GPtrArray) steps = g_ptr_array_new ();
  g_autoptr (GPtrArray) tests = g_ptr_array_new ();
  for (guint i = 0; i < failures->len; i++)
    {
      Failure *failure = failures->pdata[i];
      gboolean is_step =
          glob_find (config->steps, failure->test) >= 0 || glob_find (config->wrappers, failure->test) >= 0;
      if (failure_is_hard (failure))
        g_ptr_array_add (is_step ? steps : tests, failure);
    }

  mark_parents (tests);
  for (guint i = 0; i < MIN (steps->len, MAX_COMPARED); i++)
    {
      Failure *step = steps->pdata[i];
      step->wrapper = wraps_a_failure (step, steps, tests, config) || repeats_a_test (step, tests);
    }
}
