#include "bot/facts/count_json.h"

#include <math.h>

json_object *
count_put (json_object *object, Count count)
{
  Interval interval = wilson_interval (count);
  json_put_int (object, "runs", count.runs);
  json_put_int (object, "matched", count.matched);
  json_put_real (object, "rate", count.runs > 0 ? count_rate (count) : NAN);
  json_put_real (object, "low", interval.low);
  json_put_real (object, "high", interval.high);
  return object;
}

static int
compare_most_runs (const void *a, const void *b)
{
  return (int)(json_get_int (*(json_object *const *)b, "runs")
               - json_get_int (*(json_object *const *)a, "runs"));
}

void
sort_by_most_runs (json_object *entries)
{
  json_object_array_sort (entries, compare_most_runs);
}

json_object *
scope_to_json (const Scope *scope)
{
  json_object *object = json_object_new_object ();
  for (guint i = 0; i < scope->length; i++)
    json_put_strings (object, scope->terms[i].variant, scope->terms[i].values);
  return object;
}

json_object *
scope_to_list (const Scope *scope)
{
  json_object *list = json_object_new_array ();
  for (guint i = 0; i < scope->length; i++)
    {
      json_object *entry = json_append_object (list);
      json_put_string (entry, "variant", scope->terms[i].variant);
      json_put_strings (entry, "values", scope->terms[i].values);
    }
  return list;
}
