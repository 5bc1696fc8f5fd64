#include "bot/match/by_name.h"

#include "bot/match/clusters/unexplained.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/test_name.h"
#include "bot/text/words.h"

static gboolean
breaks_other_tests (const Symptom *own, GPtrArray *failures)
{
  if (own->test == NULL || text_substance (own->headline) < GENERIC_SUBSTANCE)
    return FALSE;
  for (guint i = 0; i < failures->len; i++)
    {
      const Symptom *other = &((const Occurrence *)failures->pdata[i])->symptom;
      if (other->test != NULL && g_str_equal (other->headline, own->headline)
          && !test_names_related (own->test, other->test)
          && !test_names_are_siblings (own->test, other->test))
        return TRUE;
    }
  return FALSE;
}

gboolean
name_is_telling (Store *store, const Run *run, const Occurrence *failure, BugId bug, gboolean *out_telling,
                 GError **error)
{
  gint64 n_failures = 0;
  if (!store_run_count_failures (store, run->id, &n_failures, error))
    return FALSE;
  *out_telling = n_failures < OUTAGE_TESTS;
  if (!*out_telling || !failure->symptom.is_failure)
    return TRUE;

  g_autoptr (GPtrArray) failures = store_occurrences_list (store, run->id, OCCURRENCES_FAILURES, error);
  if (failures == NULL)
    return FALSE;
  gboolean is_shared = breaks_other_tests (&failure->symptom, failures);
  if (!is_shared && run->kind != RUN_PRESUBMIT)
    return TRUE;

  gint64 first_seen = 0;
  if (!store_symptom_first_on_main (store, &failure->symptom, &first_seen, error))
    return FALSE;
  g_autoptr (Bug) named = store_bugs_get (store, bug, BUG_FIELDS_ONLY, error);
  if (named == NULL)
    return FALSE;
  *out_telling = first_seen != 0 && (!is_shared || first_seen <= named->created);
  return TRUE;
}
