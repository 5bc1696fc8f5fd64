#include "bot/ports/store_bugs.h"
#include "bot/text/secrets.h"
#include "bot/util/error.h"
#include "db/db.h"

#define MAX_DUPLICATE_CHAIN 100

static gboolean
load_comments (Store *store, Bug *bug, GError **error)
{
  g_autoptr (Query) query = db_query (
      store, "SELECT number, author, by_bot, created, text FROM bug_comments WHERE bug = ? ORDER BY rowid",
      DB_INT (bug->id));
  while (db_next (query))
    bug_add_comment (bug, &(BugComment){ db_int (query, 0), (char *)db_text (query, 1), db_int (query, 2),
                                         db_int (query, 3), (char *)db_text (query, 4) });
  return db_finish (query, error);
}

static gboolean
load_history (Store *store, Bug *bug, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "SELECT time, author, by_bot, field, removed, added FROM bug_changes WHERE bug = ? ORDER BY rowid",
      DB_INT (bug->id));
  while (db_next (query))
    bug_add_change (bug, &(BugChange){ db_int (query, 0), (char *)db_text (query, 1), db_int (query, 2),
                                       bug_field_from_name (db_text (query, 3)), (char *)db_text (query, 4),
                                       (char *)db_text (query, 5) });
  return db_finish (query, error);
}

/* From rows of (fields, revision). */
static GPtrArray *
load_bugs (Store *store, Query *query, BugParts parts, GError **error)
{
  g_autoptr (GPtrArray) bugs = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free);
  while (db_next (query))
    {
      g_autoptr (json_object) fields = json_parse (db_text (query, 0), -1, error);
      if (fields == NULL)
        return NULL;
      Bug *bug = bug_from_json (fields);
      bug->revision = db_int (query, 1);
      g_ptr_array_add (bugs, bug);
      if (((parts & BUG_WITH_COMMENTS) && !load_comments (store, bug, error))
          || ((parts & BUG_WITH_HISTORY) && !load_history (store, bug, error)))
        return NULL;
    }
  return db_finish (query, error) ? g_steal_pointer (&bugs) : NULL;
}

Bug *
store_bugs_get (Store *store, BugId id, BugParts parts, GError **error)
{
  g_autoptr (Query) query = db_query (store, "SELECT fields, revision FROM bugs WHERE id = ?", DB_INT (id));
  g_autoptr (GPtrArray) bugs = load_bugs (store, query, parts, error);
  if (bugs == NULL)
    return NULL;
  if (bugs->len == 0)
    return fail_null_with (
        error, ERROR_NOT_FOUND,
        "bug %" G_GINT64_FORMAT " is not known; `regbot sync` or `regbot bugs import` reads bugs", id);
  return g_ptr_array_steal_index (bugs, 0);
}

gboolean
store_bugs_is_public (Store *store, BugId id)
{
  gint64 is_public = 0;
  return db_get_int (store, &is_public, NULL, "SELECT NOT restricted FROM bugs WHERE id = ?", DB_INT (id))
         && is_public;
}

GPtrArray *
store_bugs_list (Store *store, const BugFilter *filter, BugParts parts, GError **error)
{
  /* Only conditions that are set go into the text, so that the planner can use their indexes. */
  g_autofree char *sql = g_strconcat (
      "SELECT fields, revision FROM bugs WHERE ",
      filter->after_revision > 0  ? "revision > ?1"
      : filter->with_inaccessible ? "TRUE"
                                  : "accessible",
      filter->dupe_of != 0 ? " AND dupe_of = ?2" : "",
      " AND (is_open OR (NOT ?3 AND state_since >= ?4)) AND (?5 IS NULL OR EXISTS"
      " (SELECT 1 FROM json_each (fields, '$.keywords') WHERE value = ?5 COLLATE NOCASE)) ORDER BY +id",
      NULL);
  g_autoptr (Query) query =
      db_query (store, sql, DB_INT (filter->after_revision), DB_INT (filter->dupe_of),
                DB_INT (filter->only_open), DB_INT (filter->closed_since), DB_TEXT (filter->keyword));
  return load_bugs (store, query, parts, error);
}

gboolean
store_bugs_revision (Store *store, gint64 *out_revision, GError **error)
{
  return db_get_int (store, out_revision, error, "SELECT max (revision) FROM bugs");
}

gboolean
store_bugs_original (Store *store, BugId id, BugId *out_original, GError **error)
{
  return db_get_int (store, out_original, error,
                     "WITH RECURSIVE chain (id, depth) AS (SELECT ?1, 0 UNION ALL"
                     "  SELECT original.id, depth + 1 FROM chain JOIN bugs USING (id)"
                     "  JOIN bugs AS original ON original.id = bugs.dupe_of AND original.accessible"
                     "  WHERE depth < ?2)"
                     " SELECT id FROM chain ORDER BY depth DESC LIMIT 1",
                     DB_INT (id), DB_INT (MAX_DUPLICATE_CHAIN));
}

static void
digest_text (GChecksum *checksum, gint64 number, const char *text)
{
  g_checksum_update (checksum, (const guchar *)&number, sizeof number);
  g_checksum_update (checksum, (const guchar *)text, strlen (text) + 1);
}

static char *
digest_bug (const Bug *bug, const char *fields)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA1);
  digest_text (checksum, bug->comments->len, fields);
  for (guint i = 0; i < bug->comments->len; i++)
    {
      const BugComment *comment = bug->comments->pdata[i];
      digest_text (checksum, comment->number, comment->text);
      digest_text (checksum, comment->by_bot, comment->author);
    }
  for (guint i = 0; i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      digest_text (checksum, change->time, change->added);
      digest_text (checksum, change->by_bot, change->removed);
    }
  return g_strdup (g_checksum_get_string (checksum));
}

static gboolean
replace_details (Store *store, const Bug *bug, GError **error)
{
  gboolean ok = db_run (store, error, "DELETE FROM bug_comments WHERE bug = ?", DB_INT (bug->id))
                && db_run (store, error, "DELETE FROM bug_changes WHERE bug = ?", DB_INT (bug->id));
  for (guint i = 0; ok && i < bug->comments->len; i++)
    {
      const BugComment *comment = bug->comments->pdata[i];
      g_autofree char *text = secrets_redact (comment->text);
      ok = db_run (store, error, "INSERT INTO bug_comments VALUES (?, ?, ?, ?, ?, ?)", DB_INT (bug->id),
                   DB_INT (comment->number), DB_TEXT (comment->author), DB_INT (comment->by_bot),
                   DB_INT (comment->created), DB_TEXT (text));
    }
  for (guint i = 0; ok && i < bug->history->len; i++)
    {
      const BugChange *change = bug->history->pdata[i];
      ok = db_run (store, error, "INSERT INTO bug_changes VALUES (?, ?, ?, ?, ?, ?, ?)", DB_INT (bug->id),
                   DB_INT (change->time), DB_TEXT (change->author), DB_INT (change->by_bot),
                   DB_TEXT (bug_field_name (change->field)), DB_TEXT (change->removed),
                   DB_TEXT (change->added));
    }
  return ok;
}

/* An upsert, since REPLACE would delete the rows that refer to the bug. */
static gboolean
upsert_row (Store *store, const Bug *bug, json_object *fields, const char *digest, gint64 read_at,
            GError **error)
{
  return db_run (
      store, error,
      "INSERT INTO bugs VALUES (?1, (SELECT coalesce (max (revision), 0) + 1 FROM bugs),"
      "  ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"
      " ON CONFLICT (id) DO UPDATE SET (revision, digest, read_at, fields, accessible, restricted, is_open,"
      "  state_since, changed, dupe_of, product, component, summary)"
      " = (excluded.revision, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)",
      DB_INT (bug->id), DB_TEXT (digest), DB_INT (read_at), DB_TEXT (json_format (fields)),
      DB_INT (bug->accessible), DB_INT (bug->restricted), DB_INT (bug_is_open (bug)),
      DB_INT (bug->state_since), DB_INT (bug->changed), DB_INT_OR_NULL (bug->dupe_of), DB_TEXT (bug->product),
      DB_TEXT (bug->component), DB_TEXT (json_get_string (fields, "summary")));
}

static gboolean
put_bug (Store *store, const Bug *bug, gint64 read_at, gint64 *changed, GError **error)
{
  g_autoptr (json_object) fields = bug_to_json (bug);
  g_autofree char *summary = secrets_redact (bug->summary);
  json_put_string (fields, "summary", summary);
  g_autofree char *digest = digest_bug (bug, json_format (fields));
  if (!db_run (store, error, "UPDATE bugs SET read_at = max (read_at, ?) WHERE id = ? AND digest = ?",
               DB_INT (read_at), DB_INT (bug->id), DB_TEXT (digest)))
    return FALSE;
  if (db_changes (store) > 0)
    return TRUE;

  if (changed != NULL)
    ++*changed;
  return upsert_row (store, bug, fields, digest, read_at, error) && replace_details (store, bug, error);
}

gboolean
store_bugs_put (Store *store, GPtrArray *bugs, gint64 read_at, gint64 *changed, GError **error)
{
  if (bugs->len == 0)
    return TRUE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  gboolean ok = transaction != NULL;
  for (guint i = 0; ok && i < bugs->len; i++)
    ok = put_bug (store, bugs->pdata[i], read_at, changed, error);
  return ok && store_commit (transaction, error);
}

gboolean
store_bugs_is_current (Store *store, const Bug *bug, gint64 margin, gboolean *out_current, GError **error)
{
  gint64 found = 0;
  gboolean ok =
      db_get_int (store, &found, error,
                  "SELECT 1 FROM bugs WHERE id = ? AND accessible AND restricted = ? AND changed = ?"
                  " AND read_at >= changed + ?",
                  DB_INT (bug->id), DB_INT (bug->restricted), DB_INT (bug->changed), DB_INT (margin));
  *out_current = found != 0;
  return ok;
}

GArray *
store_bugs_ids (Store *store, BugId after, gint64 limit, GError **error)
{
  return db_get_ints (store, error, "SELECT id FROM bugs WHERE id > ? AND accessible ORDER BY id LIMIT ?",
                      DB_INT (after), DB_INT (limit));
}

GArray *
store_bugs_missing (Store *store, char *const *products, gint64 after_revision, GError **error)
{
  g_autoptr (json_object) names = json_object_new_object ();
  json_put_strings (names, "products", products);
  return db_get_ints (store, error,
                      "SELECT dupe_of FROM bugs WHERE revision > ?2 AND dupe_of IS NOT NULL"
                      " UNION SELECT needed.value FROM bugs, json_each (fields, '$.depends_on') AS needed"
                      "  WHERE revision > ?2 AND is_open"
                      "  AND product COLLATE NOCASE IN (SELECT value FROM json_each (?1, '$.products'))"
                      " EXCEPT SELECT id FROM bugs ORDER BY 1",
                      DB_TEXT (json_format (names)), DB_INT (after_revision));
}
