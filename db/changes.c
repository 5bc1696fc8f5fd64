#include "bot/ports/store_changes.h"

#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "db/db.h"

#define CHANGE_COLUMNS                                                                                       \
  "c.repository, nullif (c.commit_id, ''), c.pr, c.title, c.merged, c.members, c.undoes, c.claims, "         \
  "c.picked_from, c.patch_id"
/* A fix may land on a release branch some time before it does on the main one. */
#define COPY_LEAD (30 * DAY)

#define RANGE_VALUES(range) DB_TEXT ((range)->repository), DB_TEXT ((range)->base), DB_TEXT ((range)->head)

/* The payloads whose changelogs lead to @payload, and itself. */
#define CHANGELOG_CHAIN(chain, payload)                                                                      \
  chain " (name) AS (SELECT " payload " UNION SELECT changelog_from FROM payloads JOIN " chain               \
        " USING (name))"

static void
split_into (GStrv *vector, const char *text)
{
  g_strfreev (*vector);
  *vector = g_strsplit (text, " ", -1);
}

/* Reads CHANGE_COLUMNS, and then whether the change was dropped. */
static GPtrArray *
changes_from_rows (Query *query, GError **error)
{
  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func ((GDestroyNotify)change_free);
  while (db_next (query))
    {
      Change *change =
          change_new (db_text (query, 0), db_text (query, 1), db_int (query, 2), db_text (query, 3));
      change->merged = db_int (query, 4);
      split_into (&change->members, db_text (query, 5));
      split_into (&change->undoes, db_text (query, 6));
      if (*db_text (query, 7) != '\0')
        split_into (&change->claims, db_text (query, 7));
      split_into (&change->picked_from, db_text (query, 8));
      change->patch_id = g_strdup (db_text (query, 9));
      change->dropped = db_int (query, 10);
      g_ptr_array_add (changes, change);
    }
  return db_finish (query, error) ? g_steal_pointer (&changes) : NULL;
}

static gboolean
put_change (Store *store, const Change *change, gint64 *out_id, GError **error)
{
  g_autofree char *members = g_strjoinv (" ", change->members);
  g_autofree char *undoes = g_strjoinv (" ", change->undoes);
  g_autofree char *claims = g_strjoinv (" ", change->claims);
  g_autofree char *picked_from = g_strjoinv (" ", change->picked_from);
  if (!db_get_int (
          store, out_id, error,
          "INSERT INTO changes VALUES (NULL, ?, coalesce (?, ''), ?, ?, ?, ?, ?, ?, ?, ?, NULL) "
          "ON CONFLICT DO UPDATE SET merged = min (merged, excluded.merged), undoes = excluded.undoes,"
          " may_revert = excluded.may_revert, claims = excluded.claims, picked_from = excluded.picked_from "
          "RETURNING id",
          DB_TEXT (change->repository), DB_TEXT (change->commit), DB_INT (change->pr),
          DB_TEXT (change->title), DB_INT (change->merged), DB_TEXT (members), DB_TEXT (undoes),
          DB_INT (change_may_revert (change)), DB_TEXT (claims), DB_TEXT (picked_from)))
    return FALSE;

  g_autoptr (GArray) bugs = claims_bugs (change->claims, NULL);
  for (guint i = 0; i < bugs->len; i++)
    if (!db_run (store, error, "INSERT OR IGNORE INTO change_bugs VALUES (?, ?)",
                 DB_INT (g_array_index (bugs, BugId, i)), DB_INT (*out_id)))
      return FALSE;
  return TRUE;
}

gboolean
store_change_put (Store *store, const Change *change, const char *listed_by, GError **error)
{
  gint64 id;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && put_change (store, change, &id, error)
         && (listed_by == NULL
             || db_run (store, error, "INSERT OR IGNORE INTO changelog_entries VALUES (?, ?)", DB_INT (id),
                        DB_TEXT (listed_by)))
         && store_commit (transaction, error);
}

gboolean
store_range_queue (Store *store, const CommitRange *range, gint64 now, GError **error)
{
  return db_run (store, error, "INSERT OR IGNORE INTO ranges VALUES (NULL, ?, ?, ?, FALSE, ?)",
                 RANGE_VALUES (range), DB_INT (now));
}

json_object *
store_ranges_queued (Store *store, gint64 since, GError **error)
{
  return db_rows (store, error,
                  "SELECT repository, base, head FROM ranges WHERE NOT done AND queued >= ? "
                  "ORDER BY repository, base = '', id DESC",
                  DB_INT (since));
}

gboolean
store_range_put (Store *store, const CommitRange *range, const GPtrArray *changes, GError **error)
{
  gint64 range_id, id;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL
      || !db_get_int (
          store, &range_id, error,
          "INSERT INTO ranges VALUES (NULL, ?, ?, ?, TRUE, 0) ON CONFLICT DO UPDATE SET done = TRUE "
          "RETURNING id",
          RANGE_VALUES (range)))
    return FALSE;

  for (guint i = 0; i < changes->len; i++)
    {
      const Change *change = changes->pdata[i];
      if (!put_change (store, change, &id, error)
          || !db_run (store, error, "REPLACE INTO range_changes VALUES (?, ?, ?, ?)", DB_INT (range_id),
                      DB_INT (i), DB_INT (id), DB_INT (change->dropped)))
        return FALSE;
    }
  return store_commit (transaction, error);
}

GPtrArray *
store_range_get (Store *store, const CommitRange *range, GError **error)
{
  gint64 id;
  if (!db_get_int (store, &id, error,
                   "SELECT id FROM ranges WHERE repository = ? AND base = ? AND head = ? AND done",
                   RANGE_VALUES (range)))
    return NULL;
  if (id == 0)
    return fail_null_with (error, ERROR_NOT_FOUND, "%s..%s has not been read", range->base, range->head);

  g_autoptr (Query) query =
      db_query (store,
                "SELECT " CHANGE_COLUMNS ", dropped FROM range_changes JOIN changes c ON c.id = change "
                "WHERE range = ? ORDER BY position",
                DB_INT (id));
  return changes_from_rows (query, error);
}

GPtrArray *
store_changelog_changes (Store *store, const char *repository, const char *from, const char *to,
                         GError **error)
{
  static const char sql[] = "WITH RECURSIVE " CHANGELOG_CHAIN ("older", "?2") ", " CHANGELOG_CHAIN (
      "newer",
      "?3") " "
            "SELECT " CHANGE_COLUMNS ", FALSE FROM changes c WHERE +repository = ?1 AND id IN"
            "  (SELECT change FROM changelog_entries WHERE payload IN (SELECT name FROM newer JOIN payloads "
            "USING (name)"
            "     WHERE created > (SELECT created FROM payloads WHERE name = ?2))"
            "   EXCEPT SELECT change FROM changelog_entries WHERE payload IN older) ORDER BY merged, pr";
  g_autoptr (Query) query = db_query (store, sql, DB_TEXT (repository), DB_TEXT (from), DB_TEXT (to));
  return changes_from_rows (query, error);
}

json_object *
store_changelog_holders (Store *store, const Change *change, GError **error)
{
  return db_rows (
      store, error,
      "WITH RECURSIVE holders (payload) AS ("
      "  SELECT payload FROM changelog_entries JOIN changes ON id = change WHERE repository = ? AND pr = ?"
      "  UNION SELECT name FROM payloads JOIN holders ON changelog_from = payload) "
      "SELECT payload FROM holders",
      DB_TEXT (change->repository), DB_INT (change->pr));
}

GPtrArray *
store_changes_of_bug (Store *store, BugId bug, gint64 now, GError **error)
{
  g_autoptr (Query) query =
      db_query (store,
                "SELECT " CHANGE_COLUMNS ", FALSE FROM change_bugs JOIN best_changes c ON c.id = change "
                "WHERE bug = ? AND merged <= ? ORDER BY merged",
                DB_INT (bug), DB_INT (now));
  return changes_from_rows (query, error);
}

GPtrArray *
store_changes_that_revert (Store *store, const char *repository, gint64 since, gint64 now, GError **error)
{
  g_autoptr (Query) query = db_query (store,
                                      "SELECT " CHANGE_COLUMNS ", FALSE FROM best_changes c "
                                      "WHERE may_revert AND repository IN (SELECT url FROM repositories "
                                      "WHERE ?1 IS NULL UNION ALL SELECT ?1) "
                                      "AND merged BETWEEN ?2 AND ?3 ORDER BY merged",
                                      DB_TEXT (repository), DB_INT (since), DB_INT (now));
  return changes_from_rows (query, error);
}

GPtrArray *
store_changes_find (Store *store, const char *repository, const ChangeRef *ref, GError **error)
{
  g_autoptr (Query) query =
      ref->commit == NULL
          ? db_query (store,
                      "SELECT " CHANGE_COLUMNS
                      ", FALSE FROM best_changes c WHERE repository = ? AND pr = ? ORDER BY merged",
                      DB_TEXT (repository), DB_INT (ref->pr))
          : db_query (store,
                      "SELECT " CHANGE_COLUMNS ", FALSE FROM changes c WHERE repository = ? "
                      "AND instr (' ' || commit_id || ' ' || members, ' ' || ?) ORDER BY merged",
                      DB_TEXT (repository), DB_TEXT (ref->commit));
  return changes_from_rows (query, error);
}

GStrv
store_changes_without_patch_id (Store *store, const char *repository, const char *commit, GError **error)
{
  g_autoptr (GStrvBuilder) commits = g_strv_builder_new ();
  g_autoptr (Query) query = db_query (
      store,
      "SELECT commit_id FROM changes WHERE repository = ?1 AND patch_id IS NULL AND commit_id != '' "
      "AND merged >= (SELECT merged FROM changes WHERE commit_id = ?2) - ?3",
      DB_TEXT (repository), DB_TEXT (commit), DB_INT (COPY_LEAD));
  while (db_next (query))
    g_strv_builder_add (commits, db_text (query, 0));
  return db_finish (query, error) ? g_strv_builder_end (commits) : NULL;
}

gboolean
store_patch_id_put (Store *store, const char *repository, const char *commit, const char *patch_id,
                    GError **error)
{
  return db_run (store, error, "UPDATE changes SET patch_id = ? WHERE commit_id = ? AND +repository = ?",
                 DB_TEXT (patch_id), DB_TEXT (commit), DB_TEXT (repository));
}

GPtrArray *
store_changes_alike (Store *store, const Change *change, gint64 now, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "SELECT " CHANGE_COLUMNS ", FALSE FROM changes c WHERE repository = ?1 AND merged BETWEEN ?2 AND ?3 "
      "AND commit_id != '' AND (picked_from != '' OR ?4 OR patch_id = nullif (?5, '')) ORDER BY merged",
      DB_TEXT (change->repository), DB_INT (change->merged - COPY_LEAD), DB_INT (now),
      DB_INT (change->picked_from[0] != NULL), DB_TEXT (change->patch_id));
  return changes_from_rows (query, error);
}

json_object *
store_ancestry_get (Store *store, const char *commit, GError **error)
{
  g_autoptr (json_object) by_head = json_object_new_object ();
  g_autoptr (Query) query =
      db_query (store, "SELECT head, contained FROM ancestry WHERE commit_id = ?", DB_TEXT (commit));
  while (db_next (query))
    json_put_bool (by_head, db_text (query, 0), db_int (query, 1));
  return db_finish (query, error) ? g_steal_pointer (&by_head) : NULL;
}

gboolean
store_ancestry_put (Store *store, const char *commit, json_object *by_head, GError **error)
{
  return db_run (store, error, "INSERT OR IGNORE INTO ancestry SELECT ?, key, value FROM json_each (?)",
                 DB_TEXT (commit), DB_TEXT (json_format (by_head)));
}

json_object *
store_pull_search_get (Store *store, const char *repository, gint64 pr, GError **error)
{
  return db_rows (store, error, "SELECT searched, problem FROM pull_searches WHERE repository = ? AND pr = ?",
                  DB_TEXT (repository), DB_INT (pr));
}

gboolean
store_pull_search_put (Store *store, const char *repository, gint64 pr, gint64 now, const char *problem,
                       GError **error)
{
  return db_run (store, error, "REPLACE INTO pull_searches VALUES (?, ?, ?, ?)", DB_TEXT (repository),
                 DB_INT (pr), DB_INT (now), DB_TEXT (problem));
}

json_object *
store_bug_fixes (Store *store, BugId bug, GError **error)
{
  return db_rows (store, error, "SELECT reference, is_fix AS \"is_fix:bool\" FROM bug_fixes WHERE bug = ?",
                  DB_INT (bug));
}

gboolean
store_bug_fix_put (Store *store, BugId bug, const char *reference, gboolean is_fix, GError **error)
{
  return db_run (store, error, "REPLACE INTO bug_fixes VALUES (?, ?, ?)", DB_INT (bug), DB_TEXT (reference),
                 DB_INT (is_fix));
}
