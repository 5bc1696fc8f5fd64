/* Notices that a bug's signatures hit separate sets of runs. */
#include "bot/decide/policies.h"
#include "bot/text/same.h"

#define MIN_RUNS 5
/* A run can suffer both faults by chance. */
#define MAX_SHARED_FRACTION 0.2

typedef struct
{
  const char *signature;
  const Link *example;
  int runs;
} FaultSide;

static gboolean
link_hits (const Link *link, const char *signature)
{
  return g_strv_contains ((const char *const *)link->signatures, signature);
}

/* One message that is quoted with two different operators is still one fault. */
static gboolean
read_alike (const FaultSide *first, const FaultSide *second)
{
  g_autoptr (Fault) one = fault_read (first->example->test, first->example->text ?: first->signature);
  g_autoptr (Fault) other = fault_read (second->example->test, second->example->text ?: second->signature);
  return first->example->basis == BASIS_NAME || second->example->basis == BASIS_NAME
         || faults_compare (one, other, TIE_UNKNOWN).sameness != SAME_NOT
         || texts_fit_one_template (first->signature, second->signature);
}

/* The signature with the most runs, among the runs that @other does not hit. */
static FaultSide
side_find (GPtrArray *links, const char *other)
{
  FaultSide best = { 0 };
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
            best = (FaultSide){ *signature, link, runs };
        }
    }
  return best;
}

static gboolean
applies (const PolicyInput *input)
{
  return input->bug->state == BUG_OPEN && input_is_current (input);
}

static void
decide (const PolicyInput *input, Plan *plan)
{
  FaultSide first = side_find (input->links, NULL);
  FaultSide second = side_find (input->links, first.signature);
  if (first.example == NULL || second.example == NULL || second.runs < MIN_RUNS
      || read_alike (&first, &second))
    return;

  int both = 0;
  for (guint i = 0; i < input->links->len; i++)
    both += link_hits (input->links->pdata[i], first.signature)
            && link_hits (input->links->pdata[i], second.signature);
  if (both > MAX_SHARED_FRACTION * (second.runs + both))
    return;

  Decision *decision = plan_add (plan, TOPIC_TWO_FAULTS, NULL);
  decision->faults[0] = (SeparateFault){ first.example, first.runs - both };
  decision->faults[1] = (SeparateFault){ second.example, second.runs };
  decision->runs_with_both = both;
}

const Policy policy_two_faults = { applies, decide };
