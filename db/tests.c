/* The names of tests. */
#include "db/tests.h"

#include "bot/read/test_identity.h"
#include "db/connection.h"

/* Rises when tests are deleted, so that each connection forgets the ids that it has looked up. */
#define DELETIONS "tests.deletions"
#define MAX_REMEMBERED 500000

gboolean
store_test_id (Store *store, const char *name, TestId *out_test, GError **error)
{
  return db_get_int (store, out_test, error, "SELECT id FROM tests WHERE name = ?", DB_TEXT (name));
}

gboolean
tests_add (Store *store, const char *name, TestId *out_test, GError **error)
{
  if (!store_test_id (store, name, out_test, error))
    return FALSE;
  if (*out_test != 0)
    return TRUE;
  if (!db_run (store, error, "INSERT INTO tests (name) VALUES (?)", DB_TEXT (name)))
    return FALSE;
  *out_test = db_last_id (store);
  return TRUE;
}

gboolean
tests_refresh_ids (Store *store, GError **error)
{
  gint64 deletions = 0;
  if (!store_number_get (store, DELETIONS, &deletions, error))
    return FALSE;
  if (deletions != store->test_deletions || g_hash_table_size (store->test_ids) > MAX_REMEMBERED)
    g_hash_table_remove_all (store->test_ids);
  store->test_deletions = deletions;
  return TRUE;
}

gboolean
tests_add_quiet (Store *store, const QuietCases *quiet, TestId *out_tests, GError **error)
{
  if (!tests_refresh_ids (store, error))
    return FALSE;
  for (guint i = 0; i < quiet->cases->len; i++)
    {
      const QuietCase *each = &g_array_index (quiet->cases, QuietCase, i);
      out_tests[i] = GPOINTER_TO_SIZE (g_hash_table_lookup (store->test_ids, GSIZE_TO_POINTER (each->key)));
      if (out_tests[i] != 0)
        continue;

      g_autofree char *name = test_identity_tidy (quiet->names->str + each->name, NULL);
      if (!tests_add (store, name, &out_tests[i], error))
        return FALSE;
      g_hash_table_insert (store->test_ids, GSIZE_TO_POINTER (each->key), GSIZE_TO_POINTER (out_tests[i]));
    }
  return TRUE;
}

/* @data is a GByteArray by TestId. */
static void
mark_used (G_GNUC_UNUSED guint index, const TestResults *results, gpointer data)
{
  GByteArray *used = data;
  for (guint i = 0; i < results->stretches->len; i++)
    {
      const TestStretch *stretch = &g_array_index (results->stretches, TestStretch, i);
      if (stretch->first < used->len)
        memset (used->data + stretch->first, TRUE, MIN (stretch->count, used->len - stretch->first));
    }
}

gboolean
tests_delete_unused (Store *store, GError **error)
{
  g_autoptr (GArray) tests = db_get_ints (
      store, error,
      "SELECT id FROM tests WHERE NOT EXISTS (SELECT 1 FROM failures WHERE test = tests.id) ORDER BY id");
  if (tests == NULL || tests->len == 0)
    return tests != NULL;
  g_autoptr (GArray) runs = db_get_ints (store, error, "SELECT run FROM test_results");
  if (runs == NULL)
    return FALSE;

  TestId end = g_array_index (tests, TestId, tests->len - 1) + 1;
  g_autoptr (GByteArray) used = g_byte_array_new_take (g_malloc0 (end), end);
  if (!store_results_walk (store, runs, mark_used, used, error))
    return FALSE;

  g_autoptr (json_object) unused = json_object_new_array ();
  for (guint i = 0; i < tests->len; i++)
    if (!used->data[g_array_index (tests, TestId, i)])
      json_append_int (unused, g_array_index (tests, TestId, i));
  if (json_length (unused) == 0)
    return TRUE;

  gint64 deletions = 0;
  return db_run (store, error, "DELETE FROM tests WHERE id IN (SELECT value FROM json_each (?))",
                 DB_TEXT (json_format (unused)))
         && store_number_get (store, DELETIONS, &deletions, error)
         && store_number_set (store, DELETIONS, deletions + 1, error);
}
