/* What the connection, query and migration code share. */
#pragma once

#include "db/db.h"

#include <sqlite3.h>

struct Store
{
  sqlite3 *db;
  char *path;
  GHashTable *statements;  /* SQL to its statement, while that is not in use */
  GHashTable *test_ids;    /* QuietCase.key to TestId, as far as they were looked up */
  gint64 test_deletions;   /* how often tests had been deleted by then */
  GHashTable *tested_runs; /* by release, what db/tested_runs.c keeps; or NULL */
};

/* Sets @error from the connection's last failure, with what to do about it, and gives FALSE. */
gboolean db_fail (Store *store, GError **error);
gboolean db_fail_damaged (Store *store, const char *cause, GError **error);

/* Sizes the reserve of disk space: it grows into free space, and shrinks to let the database open. */
void reserve_adjust (Store *store);

/* Refuses a database that is not regbot's or is newer than this program. Writes nothing. */
gboolean migrations_check (Store *store, gint64 *out_version, GError **error);

/* Applies the missing migrations, all or none. */
gboolean migrations_apply (Store *store, gint64 from_version, GError **error);

/* Redacts all stored text again. */
gboolean migrations_redact (Store *store, GError **error);
