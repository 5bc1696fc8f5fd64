/* Prints what the matcher measures, for fit.py. Each line of standard input is a JSON object, {"bugs": [...],
 * "failures": [...]}, and gives one line of output for each failure. */
#include "bot/match/bugs/judgement.h"
#include "tests/unit/tracker.h"

static Bug *
bug_of_fields (json_object *fields)
{
  Bug *bug = bug_from_json (fields);
  json_object *comments = json_get (fields, "comments");
  for (gsize i = 0; i < json_length (comments); i++)
    bug_add_comment (
        bug, &(BugComment){ .number = i, .text = (char *)json_object_get_string (json_at (comments, i)) });
  return bug;
}

static void
print_contenders (Matcher *matcher, guint n_bugs, json_object *failure)
{
  MatchQuery query = { json_get_string (failure, "test"), json_get_string (failure, "text"),
                       .lists_faint = TRUE };
  g_autoptr (GError) error = NULL;
  g_autoptr (Reading) reading = matcher_read (matcher, &query);
  g_autoptr (GArray) contenders = matcher_weigh (matcher, &query, reading, &error);
  g_assert_no_error (error);
  g_autoptr (json_object) rows = json_object_new_array ();
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *contender = contender_at (contenders, i);
      json_object *row = json_append_object (rows);
      json_put_int (row, "bug", family_pick (contender->family, NULL)->id);
      const Comparison *comparison = &contender->evidence.comparison;
      json_put_string (row, "line", comparison->ours != NULL ? comparison->ours->text : NULL);
      json_put_string (row, "quote", comparison->theirs != NULL ? comparison->theirs->text : NULL);
      json_put_bool (row, "faint", contender->is_faint);
      json_put_string (row, "basis", basis_name (contender->basis));
      json_put_bool (row, "may_link", judgement_may_link_by_likeness (contender, n_bugs));
      json_put_real (row, "confidence", contender->confidence);
      json_object *features = json_put_array (row, "features");
      for (guint feature = 0; feature < N_FEATURES; feature++)
        json_append (features, json_object_new_double (contender->likeness.features[feature]));
    }
  puts (json_format (rows));
}

int
main (void)
{
  g_autofree char *line = NULL;
  for (size_t size = 0; getline (&line, &size, stdin) > 0;)
    {
      g_autoptr (json_object) input = json_parse (line, -1, NULL);
      g_autoptr (GPtrArray) bugs = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
      JSON_FOREACH (bug, json_get (input, "bugs"))
        g_ptr_array_add (bugs, bug_of_fields (bug));
      g_autoptr (TestTracker) tracker = tracker_of_bugs (bugs, NULL, NULL);
      JSON_FOREACH (failure, json_get (input, "failures"))
        print_contenders (tracker->matcher, bugs->len, failure);
    }
  return 0;
}
