#include "bot/match/streak.h"

#include "bot/ports/store_symptoms.h"
#include "bot/text/same.h"

#define ALIKE_SHARE 0.8 /* of the words */

/* Another key or module in a message is another fault, while another result of one check need not be. */
static gboolean
compares_values (const Symptom *symptom)
{
  g_autoptr (Fault) fault = fault_read (symptom->test, symptom->sample);
  return fault_cause (fault) != NULL && fault_cause (fault)->compares;
}

/* A diff of other lines is another fault, though the check is the same. */
static gboolean
is_alike (const Symptom *first, const Symptom *second)
{
  const char *one = first->headline, *other = second->headline;
  return first->test_key == second->test_key
         && (texts_fit_one_template (one, other)
             || texts_common_words (one, other)
                    >= ALIKE_SHARE * MAX (texts_common_words (one, one), texts_common_words (other, other)));
}

GPtrArray *
streak_failures_before (Store *store, const Run *run, const Occurrence *failure, GError **error)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify)occurrence_free);
  if (failure->symptom.test == NULL || !compares_values (&failure->symptom))
    return g_steal_pointer (&before);

  g_autoptr (GArray) runs = store_runs_just_before (store, run->id, error);
  for (guint i = 0; runs != NULL && i < runs->len; i++)
    {
      g_autoptr (GPtrArray) failures =
          store_occurrences_list (store, g_array_index (runs, RunId, i), OCCURRENCES_FAILURES, error);
      if (failures == NULL)
        return NULL;
      for (guint k = failures->len; k-- > 0;)
        if (is_alike (&((const Occurrence *)failures->pdata[k])->symptom, &failure->symptom))
          g_ptr_array_add (before, g_ptr_array_steal_index (failures, k));
    }
  return runs != NULL ? g_steal_pointer (&before) : NULL;
}
