/* Prints what the matcher measures, for fit.py. Each line of standard input is a JSON object, {"bugs": [...],
 * "failures": [...]}, and gives one line of output for each failure. */
#include "bot/match/failure_lines.h"
#include "bot/match/judgement.h"

#include <stdio.h>

static Family *
family_from_json (json_object *fields)
{
  g_autoptr (Bug) bug = bug_from_json (fields);
  json_object *comments = json_get (fields, "comments");
  for (gsize i = 0; i < json_length (comments); i++)
    bug_add_comment (
        bug, &(BugComment){ .number = i, .text = (char *)json_object_get_string (json_at (comments, i)) });
  g_autoptr (GPtrArray) members = g_ptr_array_new ();
  g_ptr_array_add (members, bug);
  return family_new (members, 0);
}

static void
print_contenders (Ranking *ranking, GPtrArray *families, json_object *failure)
{
  MatchQuery query = { json_get_string (failure, "test"), json_get_string (failure, "text") };
  g_autoptr (GPtrArray) lines = failure_lines_read (&query, NULL, NULL);
  g_autoptr (Profile) profile = profile_new (lines, ranking_index (ranking));
  g_autoptr (GArray) contenders = ranking_rank (ranking, profile, TRUE);
  judgement_weigh (profile, contenders, families->len);
  g_autoptr (json_object) rows = json_object_new_array ();
  for (guint i = 0; i < contenders->len; i++)
    {
      const Contender *contender = &g_array_index (contenders, Contender, i);
      json_object *row = json_append_object (rows);
      json_put_int (row, "bug", family_pick (families->pdata[contender->family], NULL)->id);
      if (contender->likeness.text.bug != NULL)
        {
          json_put_string (row, "line", contender->likeness.text.failure->signature->text);
          json_put_string (row, "signature", contender->likeness.text.bug->signature->text);
        }
      json_put_bool (row, "faint", contender->is_faint);
      json_put_bool (row, "quoted", contender->is_quoted);
      json_put_bool (row, "may_link", contender->may_link);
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
      g_autoptr (json_object) tracker = json_parse (line, -1, NULL);
      g_autoptr (GPtrArray) families = g_ptr_array_new_with_free_func ((GDestroyNotify)family_free);
      JSON_FOREACH (bug, json_get (tracker, "bugs"))
        g_ptr_array_add (families, family_from_json (bug));
      Ranking *ranking = ranking_new (families);
      JSON_FOREACH (failure, json_get (tracker, "failures"))
        print_contenders (ranking, families, failure);
      ranking_free (ranking);
    }
  return 0;
}
