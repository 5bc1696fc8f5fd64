/* Notices that a bug's signatures hit separate sets of runs. */
#include "bot/decide/policies.h"

#define MIN_RUNS 5
/* A run can suffer both faults by chance. */
#define MAX_SHARED_FRACTION 0.2
/* One message quoted with two different operators is still one fault. */
#define MAX_COMMON_WORDS 0.5

typedef struct
{
  const char *signature;
  const Link *example;
  int runs;
} Side;

static gboolean
link_hits (const Link *link, const char *signature)
{
  return g_strv_contains ((const char *const *)link->signatures, signature);
}

static gboolean
read_alike (const char *a, const char *b)
{
  g_auto (GStrv) a_words = g_str_tokenize_and_fold (a, NULL, NULL);
  g_auto (GStrv) b_words = g_str_tokenize_and_fold (b, NULL, NULL);
  guint common = 0;
  for (char **word = a_words; *word != NULL; word++)
    common += g_strv_contains ((const char *const *)b_words, *word);
  return common > MAX_COMMON_WORDS * MAX (g_strv_length (a_words), g_strv_length (b_words));
}

/* The signature with the most runs, among the runs that @other does not hit. */
static Side
side_find (GPtrArray *links, const char *other)
{
  Side best = { 0 };
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      if (other != NULL && link_hits (link, other))
        continue;
      for (char **signature = link->signatures; *signature != NULL; signature++)
        {
          int runs = GPOINTER_TO_INT (g_hash_table_lookup (counts, *signature)) + 1;
          g_hash_table_insert (counts, *signature, GINT_TO_POINTER (runs));
          if (runs > best.runs)
            best = (Side){ *signature, link, runs };
        }
    }
  return best;
}

static void
side_append (json_object *faults, const Side *side)
{
  json_object *fault = json_append_object (faults);
  json_put_int (fault, "runs", side->runs);
  json_put_string (fault, "text", side->example->text);
  json_put_string (fault, "test", side->example->test);
}

gboolean
policy_two_faults (Dossier *dossier, GError **error)
{
  if (dossier->bug->state != BUG_OPEN || !dossier_is_current (dossier))
    return TRUE;
  Side first = side_find (dossier->links, NULL);
  Side second = side_find (dossier->links, first.signature);
  if (first.example == NULL || second.example == NULL || second.runs < MIN_RUNS
      || read_alike (first.signature, second.signature))
    return TRUE;

  int both = 0;
  for (guint i = 0; i < dossier->links->len; i++)
    both += link_hits (dossier->links->pdata[i], first.signature)
            && link_hits (dossier->links->pdata[i], second.signature);
  if (both > MAX_SHARED_FRACTION * (second.runs + both))
    return TRUE;

  g_autoptr (json_object) extra = json_object_new_object ();
  json_object *faults = json_put_array (extra, "faults");
  first.runs -= both;
  side_append (faults, &first);
  side_append (faults, &second);
  json_put_int (extra, "both", both);
  json_put_int (extra, "examined", dossier->links->len);
  return dossier_plan (dossier, ACTION_COMMENT, "two-faults", NULL, extra, error) != NULL;
}
