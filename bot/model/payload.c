#include "bot/model/payload.h"

#include "bot/model/version.h"

#include <string.h>

#define DATE_SUFFIX "-0000-00-00-000000"
#define UNDATED_STREAM "stable"
#define SHORTEST_COMMIT_ID 7
#define LONGEST_COMMIT_ID 40

/* The time in a name such as 4.6.0-0.nightly-2020-09-01-053450, or 0. */
static gint64
time_in_name (const char *name)
{
  gsize length = strlen (name);
  if (length <= strlen (DATE_SUFFIX))
    return 0;

  const char *date = name + length - strlen (DATE_SUFFIX);
  for (gsize i = 0; date[i] != '\0'; i++)
    if (DATE_SUFFIX[i] == '-' ? date[i] != '-' : !g_ascii_isdigit (date[i]))
      return 0;

  g_autofree char *iso = g_strdup_printf ("%.10sT%sZ", date + 1, date + strlen ("-0000-00-00-"));
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (iso, NULL);
  return time != NULL ? g_date_time_to_unix (time) : 0;
}

Payload *
payload_new (const char *name, const char *source)
{
  Payload *payload = g_new0 (Payload, 1);
  payload->name = g_strdup (name);
  payload->source = g_strdup (source);
  payload->created = time_in_name (name);
  payload->release = version_is_valid (name) ? version_release (name) : g_strdup ("");
  if (payload->created != 0)
    payload->stream = g_strndup (name, strlen (name) - strlen (DATE_SUFFIX));
  else
    payload->stream = g_strdup (version_is_valid (name) ? UNDATED_STREAM : source);
  return payload;
}

void
payload_free (Payload *payload)
{
  if (payload == NULL)
    return;
  g_free (payload->name);
  g_free (payload->source);
  g_free (payload->stream);
  g_free (payload->release);
  g_free (payload->phase);
  g_free (payload->promoted_from);
  g_free (payload->url);
  g_free (payload->compared_with);
  g_free (payload);
}

gboolean
payload_same_line (const Payload *a, const Payload *b)
{
  return g_str_equal (a->stream, b->stream) && g_str_equal (a->release, b->release);
}

int
payload_compare (const Payload *a, const Payload *b)
{
  if (a->created != b->created)
    return a->created < b->created ? -1 : 1;
  return version_is_valid (a->name) || version_is_valid (b->name) ? version_compare (a->name, b->name) : 0;
}

static int
compare_versions_of (gconstpointer a, gconstpointer b)
{
  return version_compare ((*(Payload *const *)a)->name, (*(Payload *const *)b)->name);
}

static gboolean
line_has_only_versions (const GPtrArray *line)
{
  for (guint i = 0; i < line->len; i++)
    if (!version_is_valid (((Payload *)line->pdata[i])->name))
      return FALSE;
  return TRUE;
}

static gboolean
line_takes (gconstpointer line, gconstpointer payload)
{
  return payload_same_line (((const GPtrArray *)line)->pdata[0], payload);
}

GPtrArray *
payloads_by_line (const GPtrArray *payloads)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < payloads->len; i++)
    {
      guint index = lines->len;
      if (!g_ptr_array_find_with_equal_func (lines, payloads->pdata[i], line_takes, &index))
        g_ptr_array_add (lines, g_ptr_array_new ());
      g_ptr_array_add (lines->pdata[index], payloads->pdata[i]);
    }
  for (guint i = 0; i < lines->len; i++)
    if (line_has_only_versions (lines->pdata[i]))
      g_ptr_array_sort (lines->pdata[i], compare_versions_of);
  return lines;
}

Image *
image_new (const char *name, const char *repository, const char *commit)
{
  Image *image = g_new0 (Image, 1);
  image->name = g_strdup (name);
  image->repository = repository_url_normalize (repository);
  image->commit = g_ascii_strdown (commit, -1);
  return image;
}

void
image_free (Image *image)
{
  g_free (image->name);
  g_free (image->repository);
  g_free (image->commit);
  g_free (image);
}

static void
strip_suffix (GString *text, const char *suffix)
{
  while (g_str_has_suffix (text->str, suffix))
    g_string_truncate (text, text->len - strlen (suffix));
}

char *
repository_url_normalize (const char *url)
{
  const char *scheme_end = strstr (url, "://");
  const char *host = scheme_end != NULL ? scheme_end + strlen ("://") : url;
  const char *at = memrchr (host, '@', strcspn (host, "/"));
  gboolean is_scp = scheme_end == NULL && at != NULL && strchr (at, ':') != NULL;
  gboolean is_ssh = is_scp || g_str_has_prefix (url, "ssh://");

  GString *normal = is_ssh ? g_string_new ("https://") : g_string_new_len (url, host - url);
  gsize host_start = normal->len;
  g_string_append (normal, at != NULL ? at + 1 : host);
  if (is_scp)
    *strchr (normal->str + host_start, ':') = '/';
  strip_suffix (normal, "/");
  strip_suffix (normal, ".git");
  return g_string_free (normal, FALSE);
}

const char *
repository_name (const char *url)
{
  const char *scheme_end = strstr (url, "://");
  const char *host_end = scheme_end != NULL ? strchr (scheme_end + strlen ("://"), '/') : NULL;
  const char *path = host_end != NULL ? host_end + 1 : url;
  const char *last = strrchr (path, '/');
  const char *before = last != NULL ? memrchr (path, '/', last - path) : NULL;
  return before != NULL ? before + 1 : path;
}

gboolean
commit_id_is_valid (const char *text)
{
  gsize length = text != NULL ? strspn (text, "0123456789abcdefABCDEF") : 0;
  return length >= SHORTEST_COMMIT_ID && length <= LONGEST_COMMIT_ID && text[length] == '\0';
}
