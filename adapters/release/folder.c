/* A folder of *.json and image-references files, which may lie in subfolders as `oc adm release extract`
 * leaves them. */
#include "adapters/release/documents.h"
#include "adapters/release/sources.h"
#include "bot/ports/input.h"

#include <glib/gstdio.h>

#define MAX_DEPTH 3

typedef struct
{
  const PayloadsConfig *source;
  PayloadSink *sink;
  guint count;
} FolderWalk;

static PayloadRecord *
read_file (const char *path, const char *source, GError **error)
{
  g_autofree char *text = input_read_text (path, DOCUMENT_MAX_BYTES, error);
  if (text == NULL)
    return NULL;

  g_autoptr (json_object) document = json_parse (text, -1, error);
  return document != NULL ? document_read (document, source, error) : NULL;
}

static void
miss (const FolderWalk *walk, const char *path, const GError *fault)
{
  g_autofree char *name = g_filename_display_name (path + strlen (walk->source->url));
  if (walk->sink != NULL)
    walk->sink->miss (walk->sink, name + (*name == '/'), fault, TRUE);
}

static gboolean
take_file (FolderWalk *walk, const char *path, const GStatBuf *status, GError **error)
{
  PayloadSink *sink = walk->sink;
  g_autofree char *name = g_utf8_make_valid (path + strlen (walk->source->url), -1);
  g_autofree char *stamp = g_strdup_printf ("%jd %jd.%ld", (intmax_t)status->st_size,
                                            (intmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
  walk->count++;
  if (sink == NULL || g_strcmp0 (json_get_string (sink->stamps, name), stamp) == 0)
    return TRUE;

  g_autoptr (GError) problem = NULL;
  g_autoptr (PayloadRecord) record = read_file (path, walk->source->name, &problem);
  if (record == NULL)
    miss (walk, path, problem);
  return record == NULL || sink->take (sink, name, stamp, record, error);
}

static gboolean
walk_folder (FolderWalk *walk, const char *path, int depth, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (GDir) folder = g_dir_open (path, 0, depth == 0 ? error : &problem);
  if (problem != NULL)
    miss (walk, path, problem);
  if (folder == NULL)
    return problem != NULL;

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      GStatBuf status;
      g_autofree char *inner = g_build_filename (path, name, NULL);
      g_autofree char *folded = g_ascii_strdown (name, -1);
      if (name[0] == '.' || g_stat (inner, &status) != 0)
        continue;
      if (S_ISDIR (status.st_mode) && depth < MAX_DEPTH && !walk_folder (walk, inner, depth + 1, error))
        return FALSE;
      if (S_ISREG (status.st_mode)
          && (g_str_has_suffix (folded, ".json") || strstr (folded, "image-references") != NULL)
          && !take_file (walk, inner, &status, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
payload_folder_read (const PayloadsConfig *source, PayloadSink *sink, guint *out_count, GError **error)
{
  FolderWalk walk = { source, sink };
  gboolean walked = walk_folder (&walk, source->url, 0, error);
  *out_count = walk.count;
  return walked;
}
