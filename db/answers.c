/* People's answers to the questions of the impact statement. */
#include "bot/ports/store_measures.h"
#include "db/db.h"

json_object *
store_answers (Store *store, BugId bug, GError **error)
{
  g_autoptr (json_object) answers = json_object_new_object ();
  g_autoptr (Query) query = db_query (
      store, "SELECT question, text, who, answered FROM impact_answers WHERE bug = ? ORDER BY question",
      DB_INT (bug));
  while (db_next (query))
    {
      json_object *answer = json_put_object (answers, db_text (query, 0));
      json_put_string (answer, "text", db_text (query, 1));
      json_put_string (answer, "who", db_text (query, 2));
      json_put_time (answer, "time", db_int (query, 3));
    }
  return db_finish (query, error) ? g_steal_pointer (&answers) : NULL;
}

gboolean
store_answer_set (Store *store, BugId bug, const char *question, const char *text, const char *who,
                  gint64 time, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL
         && db_run (store, error, "DELETE FROM impact_answers WHERE bug = ? AND question = ?", DB_INT (bug),
                    DB_TEXT (question))
         && (text == NULL
             || db_run (store, error, "INSERT INTO impact_answers VALUES (?, ?, ?, ?, ?)", DB_INT (bug),
                        DB_TEXT (question), DB_TEXT (text), DB_TEXT (who), DB_INT (time)))
         && db_run (store, error, "UPDATE measure_revision SET revision = revision + 1")
         && store_commit (transaction, error);
}
