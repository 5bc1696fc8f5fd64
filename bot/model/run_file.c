#include "bot/model/run_file.h"

#include "bot/util/error.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FTS, fts_close)

static void
run_file_free (gpointer data)
{
  RunFile *file = data;
  g_free (file->name);
  g_free (file->location);
  g_free (file);
}

GPtrArray *
run_files_new (void)
{
  return g_ptr_array_new_with_free_func (run_file_free);
}

RunFile *
run_files_add (GPtrArray *files, const char *name, const char *location, gint64 size)
{
  RunFile *file = g_new (RunFile, 1);
  *file = (RunFile){ g_utf8_make_valid (name, -1), g_strdup (location), .size = size };
  g_ptr_array_add (files, file);
  return file;
}

static void
add_entry (GPtrArray *files, const FTSENT *entry, const char *root, const char *root_name)
{
  /* A broken link is listed, so that a report behind it is missed aloud. */
  struct stat status = *entry->fts_statp;
  gboolean is_broken = S_ISLNK (status.st_mode) && stat (entry->fts_path, &status) != 0;
  if (!is_broken && !S_ISREG (status.st_mode))
    return;

  const char *below = entry->fts_path + strlen (root);
  g_autofree char *name = g_build_filename (root_name, below + strspn (below, "/"), NULL);
  RunFile *file = run_files_add (files, name, entry->fts_path, status.st_size);
  file->version = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
  file->is_named = entry->fts_level == FTS_ROOTLEVEL;
}

/* Whether @link leads to a folder that neither lies in @root nor holds it. */
static gboolean
leads_elsewhere (const char *link, const char *root)
{
  g_autofree char *real_link = realpath (link, NULL);
  g_autofree char *real_root = realpath (root, NULL);
  if (real_link == NULL || real_root == NULL || !g_file_test (real_link, G_FILE_TEST_IS_DIR))
    return FALSE;
  g_autofree char *target = g_build_path ("/", real_link, "/", NULL);
  g_autofree char *folder = g_build_path ("/", real_root, "/", NULL);
  return !g_str_has_prefix (target, folder) && !g_str_has_prefix (folder, target);
}

gboolean
run_files_add_path (GPtrArray *files, const char *path, const char *name, GError **error)
{
  g_autoptr (FTS) tree =
      fts_open ((char *[]){ (char *)path, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  if (tree == NULL)
    return fail (error, "cannot read '%s': %s", path, g_strerror (errno));

  for (FTSENT *entry; files->len < RUN_MAX_FILES && (entry = fts_read (tree)) != NULL;)
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR)
      return fail (error, "cannot read %s: %s", entry->fts_path, g_strerror (entry->fts_errno));
    else if (entry->fts_info == FTS_SL && leads_elsewhere (entry->fts_path, path))
      fts_set (tree, entry, FTS_FOLLOW);
    else
      add_entry (files, entry, path, name);
  return TRUE;
}

char *
run_file_numbered_name (const char *name, guint number)
{
  const char *slash = strrchr (name, '/');
  const char *extension = strchrnul (slash ? slash : name, '.');
  return g_strdup_printf ("%.*s-%u%s", (int)(extension - name), name, number, extension);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(RunFile *const *)a)->name, (*(RunFile *const *)b)->name);
}

void
run_files_sort (GPtrArray *files)
{
  g_ptr_array_sort (files, compare_names);
}
