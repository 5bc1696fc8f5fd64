#include "db/connection.h"

#include "bot/util/error.h"
#include "db/tests.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

#define LOCK_WAIT_MS 20000
/* SQLite's own handler backs off to 100 ms, and so misses the short gaps between a backfill's batches. */
#define LOCK_RETRY_MS 1
/* How often a long statement looks whether it has been cancelled. */
#define STEPS_BETWEEN_LOOKS 1000
#define HASHED_END 16

struct Transaction
{
  Store *store;
  gboolean nested;
  gboolean committed;
};

/* Set once any connection of this process has met damage. */
static gint damage_seen;

gboolean
store_damage_was_seen (void)
{
  return g_atomic_int_get (&damage_seen);
}

gboolean
db_fail_damaged (Store *store, const char *cause, GError **error)
{
  g_atomic_int_set (&damage_seen, TRUE);
  return fail (error, "%s is damaged (%s); restore a backup, or move it away to start afresh", store->path,
               cause);
}

gboolean
db_fail (Store *store, GError **error)
{
  const char *cause = sqlite3_errmsg (store->db);
  switch (sqlite3_errcode (store->db))
    {
    case SQLITE_BUSY:
      return fail_with (error, ERROR_TEMPORARY,
                        "%s is locked by another process; try again when that has finished", store->path);
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return fail_with (
          error, ERROR_TEMPORARY,
          "%s: %s; check the disk's free space, or lower `retention`. What was stored is intact", store->path,
          cause);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return db_fail_damaged (store, cause, error);
    default:
      return fail (error, "%s: %s", store->path, cause);
    }
}

static int
lock_wait (G_GNUC_UNUSED void *data, int attempts)
{
  g_usleep (LOCK_RETRY_MS * 1000);
  return attempts < LOCK_WAIT_MS / LOCK_RETRY_MS;
}

static void
statement_free (gpointer statement)
{
  sqlite3_finalize (statement);
}

/* Statements are long, and are looked up twice each time that they run. Their length and end tell most apart.
 */
static guint
sql_hash (gconstpointer sql)
{
  gsize length = strlen (sql);
  return length + g_str_hash ((const char *)sql + length - MIN (length, HASHED_END));
}

/* Switching to WAL does not wait for a lock by itself, and two first runs can meet here. */
static gboolean
journal_start (Store *store, GError **error)
{
  const char *sql = "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL";
  int status = SQLITE_OK;
  for (int attempts = 0; (status = sqlite3_exec (store->db, sql, NULL, NULL, NULL)) == SQLITE_BUSY;)
    if (!lock_wait (NULL, attempts++))
      break;
  return status == SQLITE_OK || db_fail (store, error);
}

/* SQLite would otherwise take one lock, across all threads, to count each allocation. */
static void
configure_library (void)
{
  static gsize done;
  if (g_once_init_enter (&done))
    {
      sqlite3_config (SQLITE_CONFIG_MEMSTATUS, 0);
      g_once_init_leave (&done, 1);
    }
}

Store *
store_open (const char *state_dir, GError **error)
{
  configure_library ();
  /* The folder holds restricted bugs, so it is its owner's alone. */
  if (g_mkdir_with_parents (state_dir, 0700) != 0)
    return fail_null (error, "cannot create state_dir %s: %s", state_dir, g_strerror (errno));

  g_autoptr (Store) store = g_new0 (Store, 1);
  store->path = g_build_filename (state_dir, "regbot.db", NULL);
  store->statements = g_hash_table_new_full (sql_hash, g_str_equal, g_free, statement_free);
  store->test_ids = g_hash_table_new (NULL, NULL);
  reserve_adjust (store);
  if (sqlite3_open_v2 (store->path, &store->db,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL)
      != SQLITE_OK)
    return fail_null (error, "cannot open %s: %s", store->path,
                      g_strerror (sqlite3_system_errno (store->db)));
  sqlite3_busy_handler (store->db, lock_wait, NULL);

  gint64 version = 0;
  /* FULL, since the outbox must not forget a write that it began, even after a power cut. */
  if (!migrations_check (store, &version, error)
      || !(version > 0 ? db_script (store, "PRAGMA journal_mode = WAL", error) : journal_start (store, error))
      || !migrations_apply (store, version, error)
      || !db_script (
          store,
          "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -16000;"
          "PRAGMA journal_size_limit = 16777216; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON",
          error))
    return NULL;
  return g_steal_pointer (&store);
}

void
store_close (Store *store)
{
  g_hash_table_unref (store->statements);
  g_hash_table_unref (store->test_ids);
  g_clear_pointer (&store->tested_runs, g_hash_table_unref);
  sqlite3_close (store->db);
  g_free (store->path);
  g_free (store);
}

Transaction *
store_begin (Store *store, GError **error)
{
  Transaction transaction = { store, .nested = !sqlite3_get_autocommit (store->db) };
  if (!db_run (store, error, transaction.nested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE"))
    return NULL;
  return g_memdup2 (&transaction, sizeof transaction);
}

gboolean
store_commit (Transaction *transaction, GError **error)
{
  transaction->committed =
      db_run (transaction->store, error, transaction->nested ? "RELEASE nested" : "COMMIT");
  return transaction->committed;
}

void
transaction_free (Transaction *transaction)
{
  if (!transaction->committed)
    g_hash_table_remove_all (transaction->store->test_ids);
  /* This fails only when SQLite has already rolled back by itself. */
  if (!transaction->committed)
    db_script (transaction->store, transaction->nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK",
               NULL);
  g_free (transaction);
}

gboolean
store_backup (Store *store, const char *path, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return fail (error, "%s exists already; name a new file", path);

  /* Written under another name, so that a backup that was cut short never looks whole. */
  g_autofree char *unfinished = g_strconcat (path, ".XXXXXX", NULL);
  int file = g_mkstemp (unfinished);
  if (file < 0)
    return fail (error, "cannot write %s: %s", path, g_strerror (errno));

  gboolean done = db_run (store, error, "VACUUM INTO ?", DB_TEXT (unfinished))
                  && ((g_fsync (file) == 0 && g_rename (unfinished, path) == 0)
                      || fail (error, "cannot write %s: %s", path, g_strerror (errno)));
  g_close (file, NULL);
  if (!done)
    g_unlink (unfinished);
  return done;
}

static int
is_cancelled (gpointer cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

gboolean
store_check (Store *store, GError **error)
{
  sqlite3_progress_handler (store->db, STEPS_BETWEEN_LOOKS, is_cancelled, g_cancellable_get_current ());
  g_autoptr (Query) query = db_query (store, "PRAGMA quick_check (1)");
  gboolean is_damaged = db_next (query) && g_strcmp0 (db_text (query, 0), "ok") != 0;
  sqlite3_progress_handler (store->db, 0, NULL, NULL);
  if (is_damaged)
    return db_fail_damaged (store, db_text (query, 0), error);
  return db_finish (query, error) && test_results_check (store, error);
}
