/* Deleting takes disk space before it frees any, so an empty file beside the database keeps some aside. All
 * of this is done as far as it can be: a database without its reserve works as well until the disk fills. */
#include "bot/ports/store_collect.h"
#include "db/connection.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MIB ((gint64)1 << 20)
#define LEAST (4 * MIB)
#define MOST (64 * MIB)
#define SHARE_OF_DATABASE 8
/* Enough to open the database, which takes a small file of shared memory. */
#define WORKING_ROOM (MIB / 4)

static char *
reserve_path (const Store *store)
{
  return g_strconcat (store->path, ".reserve", NULL);
}

static gint64
file_size (const char *path)
{
  GStatBuf status;
  return g_stat (path, &status) == 0 ? status.st_size : 0;
}

void
reserve_adjust (Store *store)
{
  g_autofree char *folder = g_path_get_dirname (store->path);
  struct statvfs disk;
  if (statvfs (folder, &disk) != 0 || disk.f_blocks == 0)
    return;

  g_autofree char *path = reserve_path (store);
  gint64 size = file_size (path);
  gint64 wanted = CLAMP (file_size (store->path) / SHARE_OF_DATABASE / MIB * MIB, LEAST, MOST);
  gint64 affordable = size + (gint64)(disk.f_bavail * disk.f_frsize) - WORKING_ROOM;
  gint64 target = CLAMP (affordable, 0, wanted);
  int file = target != size ? g_open (path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
  if (file < 0)
    return;
  if ((target > size ? posix_fallocate (file, 0, target) : ftruncate (file, target)) != 0)
    g_debug ("cannot resize %s", path);
  g_close (file, NULL);
}

void
store_reserve_spend (Store *store)
{
  g_autofree char *path = reserve_path (store);
  g_unlink (path);
  /* Overwriting what is deleted would take its whole size in the log. Its pages are cut off right after. */
  db_script (store, "PRAGMA secure_delete = FAST", NULL);
}

void
store_reserve_fill (Store *store)
{
  db_script (store, "PRAGMA secure_delete = ON", NULL);
  reserve_adjust (store);
}
