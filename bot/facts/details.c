#include "bot/facts/details.h"

#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/fault.h"

#include <string.h>

static void
append_details (json_object *details, const char *test, const char *output, const char *shown)
{
  g_autoptr (Fault) fault = fault_read (test, output);
  const Statement *cause = fault_cause (fault);
  if (cause == NULL || strstr (shown, cause->line->message) == NULL)
    return;
  for (guint i = 1; i < cause->lines->len; i++)
    json_append (details, json_object_new_string (line_at (cause->lines, i)->message));
}

gboolean
details_put (Store *store, json_object *evidence, RunId run, GError **error)
{
  json_object *details = json_put_array (evidence, "details");
  const char *test = json_get_string (evidence, "test"), *shown = json_get_string (evidence, "text");
  if (test == NULL || shown == NULL)
    return TRUE;
  g_autoptr (GPtrArray) failures = store_occurrences_list (store, run, OCCURRENCES_FAILURES, error);
  for (guint i = 0; failures != NULL && json_length (details) == 0 && i < failures->len; i++)
    {
      const Occurrence *failure = failures->pdata[i];
      if (g_strcmp0 (failure->symptom.test, test) != 0)
        continue;
      g_autoptr (Failure) reported = NULL;
      if (failure->failure != 0 && (reported = store_failure_get (store, failure->failure, error)) == NULL)
        return FALSE;
      append_details (details, test, reported != NULL ? reported->text : failure->text, shown);
    }
  return failures != NULL;
}
