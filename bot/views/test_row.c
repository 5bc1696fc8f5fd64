#include "bot/views/test_row.h"

#include "bot/measure/stats.h"
#include "bot/ports/store_test_history.h"
#include "bot/util/glob.h"

#include <math.h>

json_object *
failures_put (json_object *object, Count count)
{
  json_put_int (object, "runs", count.runs);
  json_put_int (object, "failed", count.matched);
  json_put_real (object, "rate", count.runs > 0 ? count_rate (count) : NAN);
  return object;
}

gboolean
test_name_has (const char *name, const char *text)
{
  g_autofree char *folded_name = g_utf8_casefold (name, -1);
  g_autofree char *folded_text = g_utf8_casefold (text, -1);
  return strstr (folded_name, folded_text) != NULL;
}

gboolean
test_is_wrapper (Bot *bot, TestId test, const char *name, gboolean *out_is_wrapper, GError **error)
{
  const LogsConfig *logs = &bot->config->logs;
  *out_is_wrapper = glob_find (logs->steps, name) >= 0 || glob_find (logs->wrappers, name) >= 0;
  return *out_is_wrapper || store_test_is_wrapper (bot->store, test, out_is_wrapper, error);
}

static json_object *
breakage_view (const TestRecord *record)
{
  if (record->streak == 0)
    return NULL;
  json_object *view = json_object_new_object ();
  json_put_time (view, "since", record->broken_since);
  json_put_int (view, "failed", record->streak);
  return view;
}

static json_object *
previous_view (const TestHistory *history, const TestRecord *record)
{
  if (record->sides[SIDE_PREVIOUS].runs == 0)
    return NULL;
  json_object *view = failures_put (json_object_new_object (), record->sides[SIDE_PREVIOUS]);
  json_put_string (view, "release", history->previous);
  json_put_bool (view, "worse", record->is_worse);
  json_object *current = failures_put (json_put_object (view, "current"), record->sides[SIDE_CURRENT]);
  json_put_string (current, "release", history->release);
  return view;
}

json_object *
test_row (Bot *bot, TestHistory *history, TestId test, const char *name, Owners *owners, GError **error)
{
  gboolean is_wrapper = FALSE;
  if (!test_is_wrapper (bot, test, name, &is_wrapper, error)
      || !test_history_settle_flips (bot, history, test, error))
    return NULL;

  const TestRecord *record = test_history_record (history, test);
  Count failures = { record->runs, record->failed };
  double seconds = test_history_seconds (history, test);
  json_object *row = json_object_new_object ();
  json_put_string (row, "test", name);
  json_put_string (row, "component", owners_of_test (owners, name));
  failures_put (row, failures);
  json_put_real (row, "low", wilson_interval (failures).low);
  json_put_real (row, "high", wilson_interval (failures).high);
  json_put_int (row, "flaked", record->flaked);
  json_put_real (row, "flake_rate", record->runs > 0 ? (double)record->flaked / record->runs : NAN);
  json_put_int (row, "skipped", record->skipped);
  json_put_real (row, "seconds", seconds >= 0 ? seconds : NAN);
  json_put_time (row, "last_failed", record->last_failed);
  json_put_int (row, "flips", record->flips);
  json_put_bool (row, "flaky", test_record_is_flaky (record));
  json_put_bool (row, "wrapper", is_wrapper);
  json_put (row, "broken", breakage_view (record));
  json_put (row, "previous", previous_view (history, record));
  return row;
}
