#include "bot/ports/store_changes.h"
#include "bot/util/error.h"
#include "db/db.h"

#include <zstd.h>

/* In a stored diff, this follows a path, and then come the edited functions. */
#define AFTER_PATH "\x1f"

#define MAX_UNPACKED_BYTES (16 << 20)

static GPtrArray *
files_unpack (const char *commit, gconstpointer packed, gsize packed_size, GError **error)
{
  gsize size = MIN (ZSTD_getFrameContentSize (packed, packed_size), MAX_UNPACKED_BYTES);
  g_autofree char *text = g_malloc0 (size + sizeof "\0\0");
  if (ZSTD_decompress (text, size, packed, packed_size) != size)
    return fail_null (error, "the stored diff of commit %s is damaged", commit);

  GPtrArray *files = g_ptr_array_new_with_free_func ((GDestroyNotify)file_diff_free);
  for (const char *path = text; path < text + size;)
    {
      const char *added = path + strlen (path) + 1, *removed = added + strlen (added) + 1;
      g_auto (GStrv) heading = g_strsplit (path, AFTER_PATH, 2);
      gboolean has_functions = g_strv_length (heading) == 2;
      g_ptr_array_add (files, file_diff_new (has_functions ? heading[0] : path, added, removed,
                                             has_functions ? heading[1] : ""));
      path = removed + strlen (removed) + 1;
    }
  return files;
}

GPtrArray *
store_diff_get (Store *store, const char *commit, GError **error)
{
  g_autoptr (Query) query =
      db_query (store, "SELECT files FROM change_diffs WHERE commit_id = ?", DB_TEXT (commit));
  if (!db_next (query))
    return db_finish (query, error)
               ? fail_null_with (error, ERROR_NOT_FOUND, "no diff of %s is stored", commit)
               : NULL;

  gsize size;
  gconstpointer packed = db_blob (query, 0, &size);
  return files_unpack (commit, packed, size, error);
}

gboolean
store_diff_put (Store *store, const char *commit, const GPtrArray *files, gint64 now, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (guint i = 0; i < files->len; i++)
    {
      const FileDiff *file = files->pdata[i];
      g_string_append_printf (text, "%s" AFTER_PATH, file->path);
      g_string_append_len (text, file->edited, strlen (file->edited) + 1);
      g_string_append_len (text, file->added, strlen (file->added) + 1);
      g_string_append_len (text, file->removed, strlen (file->removed) + 1);
    }

  g_autofree char *packed = g_malloc (ZSTD_compressBound (text->len));
  gsize size =
      ZSTD_compress (packed, ZSTD_compressBound (text->len), text->str, text->len, ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError (size))
    return fail (error, "cannot pack the diff of commit %s: %s", commit, ZSTD_getErrorName (size));
  return db_run (store, error, "REPLACE INTO change_diffs VALUES (?, ?, ?)", DB_TEXT (commit), DB_INT (now),
                 DB_BLOB (packed, size));
}

gboolean
store_diffs_forget (Store *store, gint64 stored_before, GError **error)
{
  return db_run (store, error, "DELETE FROM change_diffs WHERE stored < ?", DB_INT (stored_before));
}
