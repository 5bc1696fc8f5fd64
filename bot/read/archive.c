#include "bot/read/archive.h"

#include "bot/read/file_kind.h"
#include "bot/util/error.h"
#include "bot/util/glob.h"

static gboolean
is_wanted (const LogsConfig *config, const RunFile *member)
{
  static char *const finder_metadata[] = { "._*", NULL };
  static char *const known_by_content[] = { "*.json", "*.jsonl", "*.ndjson", NULL };
  return glob_find_path (finder_metadata, member->name) < 0
         && (run_file_is_read (config, member) || glob_find_path (known_by_content, member->name) >= 0);
}

static gboolean
copy_member (PackedFile *packed, Spool *spool, RunFile *member, GError **error)
{
  member->spool = spool;
  member->offset = spool->size;
  gsize length = 0;
  for (const char *bytes; (bytes = packed_file_read (packed, &length, error)) != NULL;)
    {
      if (spool->size > FILE_MAX_BYTES)
        return fail_with (error, ERROR_TOO_LARGE, "together, the run's archives are " FILE_TOO_LARGE);
      if (!spool_append (spool, bytes, length, error))
        return FALSE;
      member->size += (gint64)length;
    }
  run_file_recognise (member);
  return *error == NULL;
}

gboolean
archive_unpack (PackedFile *packed, const RunFile *archive, const LogsConfig *config, Spool *spool,
                GPtrArray *files, GError **error)
{
  if (archive->depth == ARCHIVE_MAX_DEPTH)
    return fail_with (error, ERROR_TOO_LARGE, "archives nest deeper than the limit of %d", ARCHIVE_MAX_DEPTH);

  GError *fault = NULL;
  for (const char *path; fault == NULL && (path = packed_file_next_member (packed, &fault)) != NULL;)
    {
      if (files->len >= RUN_MAX_FILES)
        return fail_with (error, ERROR_TOO_LARGE, "files were left out: the limit for a run is %d",
                          RUN_MAX_FILES);

      g_autofree char *inner = g_canonicalize_filename (path, "/");
      g_autofree char *name = g_strconcat (archive->name, inner, NULL);
      RunFile *member = run_files_add (files, name, archive->location, 0);
      member->inner_name = strlen (archive->name) + 1;
      member->depth = archive->depth + 1;
      member->version = archive->version;
      if (is_wanted (config, member))
        copy_member (packed, spool, member, &fault);
      else
        g_ptr_array_remove_index (files, files->len - 1);
    }
  if (fault != NULL)
    g_propagate_error (error, fault);
  return fault == NULL;
}
