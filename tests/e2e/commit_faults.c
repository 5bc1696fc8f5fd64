/* Loaded with LD_PRELOAD, this spoils one database commit. COMMIT_FAULT is "N full", "N kill-before" or
 * "N kill-after". It says so on standard error, so a sweep knows when it has run out of commits. */
#include <dlfcn.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_long commits;
static _Thread_local int depth; /* a virtual table runs statements of its own inside a commit */

static int
starts_with (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

/* A change outside a transaction commits on its own. */
static int
commits_now (sqlite3_stmt *statement)
{
  const char *sql = sqlite3_sql (statement);
  if (sql == NULL)
    return 0;
  if (!sqlite3_get_autocommit (sqlite3_db_handle (statement)))
    return starts_with (sql, "COMMIT");
  return !sqlite3_stmt_readonly (statement) && !sqlite3_stmt_busy (statement) && !starts_with (sql, "BEGIN")
         && !starts_with (sql, "PRAGMA");
}

static int
step (sqlite3_stmt *statement)
{
  int (*real_step) (sqlite3_stmt *) = dlsym (RTLD_NEXT, "sqlite3_step");
  depth++;
  int result = real_step (statement);
  depth--;
  return result;
}

int
sqlite3_step (sqlite3_stmt *statement)
{
  const char *setting = getenv ("COMMIT_FAULT");
  char *fault = NULL;
  if (setting == NULL || depth > 0 || !commits_now (statement) || ++commits != strtol (setting, &fault, 10))
    return step (statement);

  fputs ("commit fault injected\n", stderr);
  if (strcmp (fault, " full") == 0)
    return SQLITE_FULL;
  if (strcmp (fault, " kill-after") == 0)
    step (statement);
  return raise (SIGKILL);
}
