#include "adapters/http/server_upload.h"
#include "bot/util/error.h"

#define PARSER_BUFFER_SIZE (64 * 1024)

struct Upload
{
  struct MHD_PostProcessor *parser;
  Spool *spool;
  GPtrArray *files;
  char *empty_name; /* the last one's name as sent, while nothing is in it */
  GHashTable *fields;
  gsize fields_size;
  GError *error; /* from the parser's callback */
};

static gboolean
is_named (gconstpointer file, gconstpointer name)
{
  return g_str_equal (((const RunFile *)file)->name, name);
}

static gboolean
start_file (Upload *upload, const char *sent_name, GError **error)
{
  if (upload->files->len == UPLOAD_MAX_FILES)
    return fail_with (error, ERROR_TOO_LARGE, "the form has more than %d files", UPLOAD_MAX_FILES);

  g_autofree char *valid = g_utf8_make_valid (sent_name, -1);
  g_autofree char *base = g_path_get_basename (g_strdelimit (valid, "\\", '/'));
  g_autofree char *name = g_strdup (base);
  for (guint copy = 2; g_ptr_array_find_with_equal_func (upload->files, name, is_named, NULL); copy++)
    {
      g_free (name);
      name = run_file_numbered_name (base, copy);
    }
  RunFile *file = run_files_add (upload->files, name, "", 0);
  file->is_named = TRUE;
  file->spool = upload->spool;
  file->offset = upload->spool->size;
  return TRUE;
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
  if (upload->files->len == 0)
    return fail_with (error, ERROR_USAGE, "the body is not a well-formed multipart form");
  ((RunFile *)upload->files->pdata[upload->files->len - 1])->size += (gint64)size;
  return spool_append (upload->spool, data, size, error);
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
  upload->files = run_files_new ();
  upload->fields = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  upload->parser = MHD_create_post_processor (connection, PARSER_BUFFER_SIZE, take_piece, upload);
  if (upload->parser == NULL)
    g_set_error (error, REGBOT_ERROR, ERROR_USAGE,
                 "the body must be multipart/form-data, as curl -F sends it");
  else
    upload->spool = spool_new (error);

  if (upload->spool == NULL)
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
  return TRUE;
}

GPtrArray *
upload_files (const Upload *upload)
{
  return upload->files;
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
  g_ptr_array_unref (upload->files);
  g_clear_pointer (&upload->spool, spool_free);
  g_hash_table_unref (upload->fields);
  g_clear_error (&upload->error);
  g_free (upload->empty_name);
  g_free (upload);
}
