#include "bot/ports/store_control.h"
#include "bot/util/error.h"
#include "db/db.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define COUNT_WRITES "SELECT count (DISTINCT write) FROM actions WHERE state IN ('sending', 'done', 'undone')"

struct SendLock
{
  int descriptor;
};

gboolean
store_mute_set (Store *store, BugId bug, gint64 until, GError **error)
{
  return db_run (store, error, "REPLACE INTO mutes VALUES (?, ?)", DB_INT (bug), DB_INT (until));
}

gboolean
store_mute_lift (Store *store, BugId bug, GError **error)
{
  return db_run (store, error, "DELETE FROM mutes WHERE bug = ?", DB_INT (bug));
}

gboolean
store_mute_holds (Store *store, BugId bug, gint64 now, gboolean *out_muted, GError **error)
{
  gint64 found = 0;
  gboolean ok =
      db_get_int (store, &found, error, "SELECT 1 FROM mutes WHERE bug = ? AND (until = 0 OR until > ?)",
                  DB_INT (bug), DB_INT (now));
  *out_muted = found != 0;
  return ok;
}

gboolean
store_brake_set (Store *store, const char *name, gint64 now, const char *actor, const char *reason,
                 GError **error)
{
  return db_run (store, error,
                 "INSERT INTO brakes VALUES (?1, ?2, ?3, ?4)"
                 " ON CONFLICT (name) DO UPDATE SET actor = ?3, reason = coalesce (?4, reason)",
                 DB_TEXT (name), DB_INT (now), DB_TEXT (actor), DB_TEXT (reason));
}

gboolean
store_brake_lift (Store *store, const char *name, GError **error)
{
  return db_run (store, error, "DELETE FROM brakes WHERE name = ?", DB_TEXT (name));
}

gboolean
store_brake_is_on (Store *store, const char *name, gboolean *out_on, GError **error)
{
  gint64 found = 0;
  gboolean ok = db_get_int (store, &found, error, "SELECT 1 FROM brakes WHERE name = ?", DB_TEXT (name));
  *out_on = found != 0;
  return ok;
}

static gboolean
put_brake (Store *store, json_object *status, const char *name, GError **error)
{
  g_autoptr (json_object) rows =
      db_rows (store, error, "SELECT since AS \"since:time\", actor, reason FROM brakes WHERE name = ?",
               DB_TEXT (name));
  json_put (status, name, json_object_get (json_at (rows, 0)));
  return rows != NULL;
}

json_object *
store_control_status (Store *store, gint64 now, GError **error)
{
  g_autoptr (json_object) status = json_object_new_object ();
  if (!put_brake (store, status, BRAKE_PAUSE, error) || !put_brake (store, status, BRAKE_ALARM, error))
    return NULL;
  json_object *muted =
      db_rows (store, error, "SELECT bug, until AS \"until:time\" FROM mutes WHERE until = 0 OR until > ?",
               DB_INT (now));
  if (muted == NULL)
    return NULL;
  json_put (status, "muted", muted);

  json_object *counts = json_put_object (status, "actions");
  g_autoptr (Query) query = db_query (store, "SELECT state, count (*) FROM actions GROUP BY state");
  while (db_next (query))
    json_put_int (counts, db_text (query, 0), db_int (query, 1));
  return db_finish (query, error) ? g_steal_pointer (&status) : NULL;
}

gboolean
store_writes_on_bug (Store *store, BugId bug, gint64 since, gint64 *out_count, GError **error)
{
  return db_get_int (store, out_count, error,
                     COUNT_WRITES " AND sent >= ?2 AND ?1 IN (bug, filed, edit ->> 'dupe_of')", DB_INT (bug),
                     DB_INT (since));
}

gboolean
store_writes_unprompted (Store *store, gint64 since, gint64 *out_count, GError **error)
{
  return db_get_int (store, out_count, error,
                     COUNT_WRITES " AND sent > ? AND requested_by IS NULL AND approved_by IS NULL",
                     DB_INT (since));
}

SendLock *
send_lock_try (const char *state_dir, GError **error)
{
  g_autofree char *path = g_build_filename (state_dir, "outbox.lock", NULL);
  SendLock lock = { open (path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666) };
  if (lock.descriptor >= 0 && flock (lock.descriptor, LOCK_EX | LOCK_NB) == 0)
    return g_memdup2 (&lock, sizeof lock);

  int cause = errno;
  if (lock.descriptor >= 0)
    close (lock.descriptor);
  if (cause == EWOULDBLOCK)
    return fail_null_with (error, ERROR_TEMPORARY,
                           "another regbot is sending, so the rest waits for the next pass");
  return fail_null (error, "cannot lock %s: %s", path, g_strerror (cause));
}

void
send_lock_release (SendLock *lock)
{
  flock (lock->descriptor, LOCK_UN); /* a forked child may still have the descriptor */
  close (lock->descriptor);
  g_free (lock);
}
