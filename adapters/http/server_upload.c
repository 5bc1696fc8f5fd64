#include "adapters/http/server_upload.h"
#include "bot/util/error.h"
#include <gio/gio.h>
#include <glib/gstdio.h>

#define PARSER_BUFFER_SIZE (64 * 1024)

struct Upload
{
  struct MHD_PostProcessor *parser;
  char *folder;
  GPtrArray *paths;
  GOutputStream *file; /* the one being written */
  char *empty_name;    /* its name as sent, while nothing is in it */
  GHashTable *fields;
  gsize fields_size;
  GError *error; /* from the parser's callback */
};

static char *
unused_path (const Upload *upload, const char *sent_name)
{
  g_autofree char *valid = g_utf8_make_valid (sent_name, -1);
  g_autofree char *name = g_path_get_basename (g_strdelimit (valid, "\\", '/'));
  const char *extension = strchrnul (name, '.');
  char *path = g_build_filename (upload->folder, name, NULL);
  for (guint copy = 2; g_file_test (path, G_FILE_TEST_EXISTS); copy++)
    {
      g_free (path);
      path = g_strdup_printf ("%s/%.*s-%u%s", upload->folder, (int)(extension - name), name, copy, extension);
    }
  return path;
}

static gboolean
start_file (Upload *upload, const char *sent_name, GError **error)
{
  if (upload->paths->len == UPLOAD_MAX_FILES)
    return fail_with (error, ERROR_TOO_LARGE, "the form has more than %d files", UPLOAD_MAX_FILES);

  char *path = unused_path (upload, sent_name);
  g_ptr_array_add (upload->paths, path);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_clear_object (&upload->file);
  upload->file = G_OUTPUT_STREAM (g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, error));
  return upload->file != NULL;
}

/* The parser may announce a part with an empty piece, and then start it again. */
static gboolean
add_to_file (Upload *upload, const char *sent_name, const char *data, gsize size, gboolean starts,
             GError **error)
{
  if (starts && g_strcmp0 (upload->empty_name, sent_name) != 0 && !start_file (upload, sent_name, error))
    return FALSE;
  g_free (upload->empty_name);
  upload->empty_name = starts && size == 0 ? g_strdup (sent_name) : NULL;
  return g_output_stream_write_all (upload->file, data, size, NULL, NULL, error);
}

static gboolean
add_to_field (Upload *upload, const char *name, const char *data, gsize size, gboolean starts, GError **error)
{
  upload->fields_size += strlen (name) + size + 1;
  if (upload->fields_size > UPLOAD_MAX_FIELDS_SIZE)
    return fail_with (error, ERROR_TOO_LARGE,
                      "the form's fields exceed %d bytes; send logs as files (with curl, -F file=@PATH)",
                      UPLOAD_MAX_FIELDS_SIZE);

  const char *before = g_hash_table_lookup (upload->fields, name);
  g_autofree char *piece = g_strndup (data, size);
  char *value = g_strconcat (before ? before : "", before && starts ? "," : "", piece, NULL);
  g_hash_table_replace (upload->fields, g_strdup (name), value);
  return TRUE;
}

static enum MHD_Result
take_piece (void *data, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *name, const char *file_name,
            const char *type G_GNUC_UNUSED, const char *encoding G_GNUC_UNUSED, const char *piece,
            uint64_t offset, size_t size)
{
  Upload *upload = data;
  gboolean taken =
      file_name != NULL
          ? add_to_file (upload, file_name, piece, size, offset == 0, &upload->error)
          : add_to_field (upload, name ? name : "", piece, size, offset == 0 && size > 0, &upload->error);
  return taken ? MHD_YES : MHD_NO;
}

Upload *
upload_new (struct MHD_Connection *connection, GError **error)
{
  Upload *upload = g_new0 (Upload, 1);
  upload->paths = g_ptr_array_new_with_free_func (g_free);
  upload->fields = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  upload->parser = MHD_create_post_processor (connection, PARSER_BUFFER_SIZE, take_piece, upload);
  if (upload->parser == NULL)
    g_set_error (error, REGBOT_ERROR, ERROR_USAGE,
                 "the body must be multipart/form-data, as curl -F sends it");
  else
    upload->folder = g_dir_make_tmp ("regbot-upload-XXXXXX", error);

  if (upload->folder == NULL)
    g_clear_pointer (&upload, upload_free);
  return upload;
}

gboolean
upload_feed (Upload *upload, const char *data, gsize size, GError **error)
{
  gboolean parsed = MHD_post_process (upload->parser, data, size) == MHD_YES;
  if (upload->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&upload->error));
      return FALSE;
    }
  return parsed || fail_with (error, ERROR_USAGE, "the body is not a well-formed multipart form");
}

gboolean
upload_finish (Upload *upload, GError **error)
{
  if (MHD_destroy_post_processor (g_steal_pointer (&upload->parser)) != MHD_YES)
    return fail_with (error, ERROR_USAGE, "the form ends before its closing boundary");
  return upload->file == NULL || g_output_stream_close (upload->file, NULL, error);
}

const char *
upload_folder (const Upload *upload)
{
  return upload->folder;
}

guint
upload_file_count (const Upload *upload)
{
  return upload->paths->len;
}

GHashTable *
upload_fields (const Upload *upload)
{
  return upload->fields;
}

void
upload_free (Upload *upload)
{
  g_clear_pointer (&upload->parser, MHD_destroy_post_processor);
  g_clear_object (&upload->file);
  for (guint i = 0; i < upload->paths->len; i++)
    g_unlink (upload->paths->pdata[i]);
  if (upload->folder != NULL)
    g_rmdir (upload->folder);
  g_ptr_array_unref (upload->paths);
  g_hash_table_unref (upload->fields);
  g_clear_error (&upload->error);
  g_free (upload->empty_name);
  g_free (upload->folder);
  g_free (upload);
}
