/* Google Cloud Storage's JSON API. */
#include "adapters/ci/remote.h"
#include "adapters/http/client.h"
#include "adapters/prow/bucket.h"
#include "bot/util/error.h"

#define API "/storage/v1/b/"
#define MAX_PAGES 1000

typedef struct
{
  Bucket bucket;
  Remote *remote;
  char *objects; /* the URL that lists them */
  char *root;    /* a folder in the bucket with its final slash, or empty */
} Gcs;

typedef gboolean (*PageFunc) (json_object *page, const char *folder, GPtrArray *results);

/* Calls @func with each page until it returns FALSE. A short page is not the last: only a missing token is.
 */
static gboolean
read_pages (Gcs *gcs, const GString *query, const char *folder, PageFunc func, GPtrArray *results,
            GError **error)
{
  g_autofree char *label = g_strconcat ("listing of ", folder, NULL);
  g_autofree char *token = NULL;
  for (int pages = 0; pages < MAX_PAGES; pages++)
    {
      g_autoptr (GString) url = g_string_new (query->str);
      if (token != NULL)
        http_url_add_query (url, "pageToken", token);
      g_autoptr (json_object) page = remote_get_json (gcs->remote, url->str, label, error);
      if (page == NULL)
        return FALSE;
      /* An empty listing is {}, so an error that comes with status 200 would pass for one. */
      if (json_get (page, "error") != NULL)
        return fail_with (error, ERROR_TEMPORARY, "%s: the answer is an error, not a listing", label);

      const char *next = json_get_string (page, "nextPageToken");
      if (!func (page, folder, results) || next == NULL || *next == '\0')
        return TRUE;
      if (g_strcmp0 (next, token) == 0)
        return fail (error, "%s: the server gave the same page twice", label);
      g_free (token);
      token = g_strdup (next);
    }
  return fail_with (error, ERROR_TOO_LARGE, "%s: more than the limit of %d pages", label, MAX_PAGES);
}

static const char *
name_below (const char *name, const char *folder)
{
  return name != NULL && g_str_has_prefix (name, folder) && name[strlen (folder)] != '\0'
             ? name + strlen (folder)
             : NULL;
}

static void
add_name (GPtrArray *names, const char *name, const char *folder)
{
  const char *below = name_below (name, folder);
  if (below != NULL)
    g_ptr_array_add (names, g_strndup (below, strcspn (below, "/")));
}

static gboolean
add_names (json_object *page, const char *folder, GPtrArray *names)
{
  JSON_FOREACH (prefix, json_get (page, "prefixes"))
    add_name (names, json_object_get_string (prefix), folder);
  JSON_FOREACH (item, json_get (page, "items"))
    add_name (names, json_get_string (item, "name"), folder);
  return TRUE;
}

static gboolean
gcs_list (Bucket *bucket, const char *folder, const char *prefix, const char *from, GPtrArray *names,
          GError **error)
{
  Gcs *gcs = (Gcs *)bucket;
  g_autofree char *base = g_strconcat (gcs->root, folder, "/", NULL);
  g_autofree char *start = g_strconcat (base, prefix, NULL);
  g_autofree char *offset = g_strconcat (base, from, NULL);
  g_autoptr (GString) url = g_string_new (gcs->objects);
  http_url_add_query (url, "prefix", start);
  http_url_add_query (url, "delimiter", "/");
  http_url_add_query (url, "fields", "items(name),prefixes,nextPageToken");
  if (*from != '\0')
    http_url_add_query (url, "startOffset", offset);
  return read_pages (gcs, url, base, add_names, names, error);
}

static gboolean
add_files (json_object *page, const char *folder, GPtrArray *files)
{
  JSON_FOREACH (item, json_get (page, "items"))
    {
      const char *name = name_below (json_get_string (item, "name"), folder);
      if (name == NULL || g_str_has_suffix (name, "/") || files->len == RUN_MAX_FILES)
        continue;
      RunFile *file =
          run_files_add (files, name, json_get_string (item, "name"), json_get_int (item, "size"));
      file->is_remote = TRUE;
      file->version = json_get_int (item, "generation");
    }
  return files->len < RUN_MAX_FILES;
}

static gboolean
gcs_list_files (Bucket *bucket, const char *folder, GPtrArray *files, GError **error)
{
  Gcs *gcs = (Gcs *)bucket;
  g_autofree char *base = g_strconcat (gcs->root, folder, "/", NULL);
  g_autoptr (GString) url = g_string_new (gcs->objects);
  http_url_add_query (url, "prefix", base);
  http_url_add_query (url, "fields", "items(name,size,generation),nextPageToken");
  return read_pages (gcs, url, base, add_files, files, error);
}

static int
download_object (Gcs *gcs, const char *object, const char *label, GError **error)
{
  g_autofree char *escaped = g_uri_escape_string (object, NULL, FALSE);
  g_autofree char *url = g_strconcat (gcs->objects, "/", escaped, "?alt=media", NULL);
  return remote_download (gcs->remote, url, label, error);
}

static FileReader *
gcs_read (Bucket *bucket, const char *name, GError **error)
{
  Gcs *gcs = (Gcs *)bucket;
  g_autofree char *object = g_strconcat (gcs->root, name, NULL);
  int descriptor = download_object (gcs, object, name, error);
  return descriptor >= 0 ? file_reader_new (descriptor) : NULL;
}

static int
gcs_download (Bucket *bucket, const RunFile *file, GError **error)
{
  return download_object ((Gcs *)bucket, file->location, "download", error);
}

static void
gcs_close (Bucket *bucket)
{
  Gcs *gcs = (Gcs *)bucket;
  remote_close (gcs->remote);
  g_free (gcs->objects);
  g_free (gcs->root);
  g_free (gcs);
}

/* The part of @url after its scheme, for gs://, or after its host. */
static const char *
after_server (const char *url)
{
  const char *rest = strstr (url, "://") + strlen ("://");
  if (g_strcmp0 (g_uri_peek_scheme (url), "gs") == 0)
    return rest;
  const char *api = strstr (rest, API);
  return api ? api : rest + strcspn (rest, "/");
}

const char *
bucket_path_of_url (const char *url)
{
  if (g_uri_peek_scheme (url) == NULL)
    return NULL;
  const char *path = after_server (url);
  return path + (g_str_has_prefix (path, API) ? strlen (API) : strspn (path, "/"));
}

Bucket *
bucket_open_gcs (const Config *config, const CiConfig *ci, GError **error)
{
  const char *path = bucket_path_of_url (ci->url);
  if (*path == '\0')
    return fail_null (error, "the url names no bucket; write gs://BUCKET or https://HOST/BUCKET");
  Remote *remote = remote_open (config, ci, error);
  if (remote == NULL)
    return NULL;

  g_autofree char *server = g_strcmp0 (g_uri_peek_scheme (ci->url), "gs") == 0
                                ? g_strdup (ci->endpoint)
                                : g_strndup (ci->url, after_server (ci->url) - ci->url);
  g_auto (GStrv) parts = g_strsplit (path, "/", 2);
  Gcs *gcs = g_new (Gcs, 1);
  *gcs = (Gcs){
    { gcs_list, gcs_list_files, gcs_read, gcs_download, gcs_close },
    remote,
    g_strconcat (server, API, parts[0], "/o", NULL),
    parts[1] != NULL ? g_strconcat (parts[1], "/", NULL) : g_strdup (""),
  };
  return &gcs->bucket;
}
