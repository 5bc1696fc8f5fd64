#include "adapters/prow/bucket.h"

#include "bot/util/error.h"

typedef struct
{
  Bucket bucket;
  char *root;
} Folder;

static char *
path_of (Bucket *bucket, const char *name)
{
  return g_build_filename (((Folder *)bucket)->root, name, NULL);
}

static gboolean
folder_list (Bucket *bucket, const char *folder, G_GNUC_UNUSED const char *prefix,
             G_GNUC_UNUSED const char *from, GPtrArray *names, GError **error)
{
  g_autofree char *path = path_of (bucket, folder);
  g_autoptr (GError) fault = NULL;
  g_autoptr (GDir) directory = g_dir_open (path, 0, &fault);
  if (directory == NULL)
    {
      const char *root = ((Folder *)bucket)->root;
      if (!g_file_test (root, G_FILE_TEST_IS_DIR))
        return fail (error, "there is no folder %s; check the source's url", root);
      return fault->code == G_FILE_ERROR_NOENT || fault->code == G_FILE_ERROR_NOTDIR
             || fail (error, "%s", fault->message);
    }

  for (const char *name; (name = g_dir_read_name (directory)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));
  return TRUE;
}

static gboolean
folder_list_files (Bucket *bucket, const char *folder, GPtrArray *files, GError **error)
{
  g_autofree char *path = path_of (bucket, folder);
  return run_files_add_path (files, path, "", error);
}

static FileReader *
folder_read (Bucket *bucket, const char *name, GError **error)
{
  g_autofree char *path = path_of (bucket, name);
  FileReader *reader = file_reader_open (path, error);
  if (reader == NULL)
    g_prefix_error (error, "%s: ", name);
  return reader;
}

static void
folder_close (Bucket *bucket)
{
  g_free (((Folder *)bucket)->root);
  g_free (bucket);
}

Bucket *
bucket_open_folder (const char *path)
{
  Folder *folder = g_new (Folder, 1);
  *folder = (Folder){ { folder_list, folder_list_files, folder_read, NULL, folder_close }, g_strdup (path) };
  return &folder->bucket;
}
