/* A listing is a job's folder: logs/JOB, pr-logs/pull/batch/JOB, or pr-logs/directory/JOB, which holds a
 * pointer file for each run. */
#include "adapters/prow/prow.h"

#include "adapters/prow/metadata.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define MAIN_LOGS "logs"
#define PULL_LOGS "pr-logs/"
#define POINTERS PULL_LOGS "directory"
#define BATCHES PULL_LOGS "pull/batch"
#define GCS_PAGE_SIZE 1000

/* A snowflake id holds the time at which it was given out. Older ids are small counters. */
#define SNOWFLAKE_DIGITS 19
#define SNOWFLAKE_SHIFT 22
#define SNOWFLAKE_EPOCH_MS 1288834974657

typedef struct
{
  CiSource source;
  const CiConfig *config;
  Bucket *bucket;
  char *folder; /* of the run that was read last */
} Prow;

static gboolean
add_jobs (Prow *prow, const char *folder, const char *prefix, GPtrArray *listings, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  if (!prow->bucket->list (prow->bucket, folder, prefix, "", names, error))
    return FALSE;

  for (guint i = 0; i < names->len; i++)
    if (*(char *)names->pdata[i] != '.' && ci_config_wants_job (prow->config, names->pdata[i]))
      g_ptr_array_add (listings, g_strconcat (folder, "/", names->pdata[i], NULL));
  return TRUE;
}

static GPtrArray *
prow_list_jobs (CiSource *source, G_GNUC_UNUSED json_object *unlisted, GError **error)
{
  Prow *prow = (Prow *)source;
  const char *const folders[] = { MAIN_LOGS, POINTERS, BATCHES };
  g_autoptr (GPtrArray) listings = g_ptr_array_new_with_free_func (g_free);
  for (char **glob = prow->config->jobs; *glob != NULL; glob++)
    {
      /* A bucket holds many thousands of jobs, so the server is asked only for those that can match. */
      g_autofree char *prefix = g_strndup (*glob, strcspn (*glob, "*?[\\"));
      for (gsize i = 0; i < (prow->config->presubmits ? G_N_ELEMENTS (folders) : 1); i++)
        if (!add_jobs (prow, folders[i], prefix, listings, error))
          return NULL;
    }

  g_ptr_array_sort (listings, text_compare_items);
  for (guint i = listings->len; i-- > 1;)
    if (g_str_equal (listings->pdata[i], listings->pdata[i - 1]))
      g_ptr_array_remove_index (listings, i);
  return g_steal_pointer (&listings);
}

static gint64
snowflake_time (const char *id)
{
  if (strlen (id) != SNOWFLAKE_DIGITS)
    return 0;
  return ((g_ascii_strtoull (id, NULL, 10) >> SNOWFLAKE_SHIFT) + SNOWFLAKE_EPOCH_MS) / 1000;
}

/* Names are listed in text order, which for ids of one length is the order of time. */
static char *
first_snowflake (gint64 time)
{
  guint64 milliseconds = MAX (time * 1000 - SNOWFLAKE_EPOCH_MS, 0);
  char *id = g_strdup_printf ("%" G_GUINT64_FORMAT, milliseconds << SNOWFLAKE_SHIFT);
  if (strlen (id) != SNOWFLAKE_DIGITS)
    *id = '\0';
  return id;
}

/* As numbers of any length, the highest first. */
static int
compare_builds (gconstpointer a, gconstpointer b)
{
  const char *first = (*(CiBuild *const *)a)->id;
  const char *second = (*(CiBuild *const *)b)->id;
  int longer = (int)strlen (second) - (int)strlen (first);
  return longer != 0 ? longer : strcmp (second, first);
}

static GPtrArray *
prow_list_builds (CiSource *source, const char *listing, CiWindow window, GError **error)
{
  Prow *prow = (Prow *)source;
  g_autofree char *from = first_snowflake (window.resume);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  if (!prow->bucket->list (prow->bucket, listing, "", from, names, error))
    return NULL;

  const char *suffix = g_str_has_prefix (listing, POINTERS "/") ? ".txt" : "";
  GPtrArray *builds = ci_builds_new ();
  for (guint i = 0; i < names->len; i++)
    {
      char *id = names->pdata[i];
      gsize digits = strspn (id, G_CSET_DIGITS);
      if (digits == 0 || !g_str_equal (id + digits, suffix))
        continue;
      id[digits] = '\0';
      ci_builds_add (builds, id, strrchr (listing, '/') + 1, id)->started = snowflake_time (id);
    }
  g_ptr_array_sort (builds, compare_builds);
  return builds;
}

/* The pointer names the bucket by the name it had then, so only the path is taken from it. */
static char *
follow_pointer (Prow *prow, const char *listing, const CiBuild *build, GError **error)
{
  g_autofree char *name = g_strconcat (listing, "/", build->id, ".txt", NULL);
  g_autofree char *text = NULL;
  if (!metadata_read_text (prow->bucket, name, &text, error))
    return NULL;

  const char *path = text ? strstr (g_strstrip (text), "/" PULL_LOGS) : NULL;
  if (path == NULL || strstr (path, "/..") != NULL)
    return fail_null (error, "%s does not point to a folder under " PULL_LOGS, name);
  return g_strndup (path + 1, strlen (path + 1) - g_str_has_suffix (path, "/"));
}

static void
link_to_deck (const Prow *prow, Run *run)
{
  const char *bucket = bucket_path_of_url (prow->config->url);
  g_autofree char *folder = g_uri_escape_string (prow->folder, "/", FALSE);
  g_autofree char *url = bucket ? g_build_path ("/", prow->config->web_url, "view/gs", bucket, folder, NULL)
                                : g_build_path ("/", prow->config->web_url, folder, NULL);
  run_set_url (run, url);
}

static gboolean
prow_read_run (CiSource *source, const char *listing, const CiBuild *build, gint64 now, Run *run,
               gboolean *out_provisional, GError **error)
{
  Prow *prow = (Prow *)source;
  g_free (prow->folder);
  prow->folder = g_str_has_prefix (listing, POINTERS "/") ? follow_pointer (prow, listing, build, error)
                                                          : g_strconcat (listing, "/", build->id, NULL);
  run->kind = g_str_has_prefix (listing, PULL_LOGS) ? RUN_PRESUBMIT : RUN_PERIODIC;
  if (prow->folder == NULL || !metadata_read (prow->bucket, prow->folder, run, out_provisional, error))
    return FALSE;

  if (run->url == NULL && prow->config->web_url != NULL)
    link_to_deck (prow, run);
  if (run->started == 0)
    run->started = build->started;
  if (run->finished == 0 && run->started != 0 && run->started <= now - prow->config->timeout)
    {
      g_autofree char *timeout = duration_format (prow->config->timeout);
      run_add_problem (run, "it did not finish within the source's timeout of %s", timeout);
      run->result = RUN_ERROR;
      run->finished = run->started + prow->config->timeout;
    }
  return TRUE;
}

static gboolean
prow_list_files (CiSource *source, Run *run, GPtrArray *files, GError **error)
{
  Prow *prow = (Prow *)source;
  return prow->bucket->list_files (prow->bucket, prow->folder, files, error)
         && metadata_read_cluster_version (prow->bucket, prow->folder, files, run, error);
}

static int
prow_download (CiSource *source, const RunFile *file, GError **error)
{
  Bucket *bucket = ((Prow *)source)->bucket;
  return bucket->download (bucket, file, error);
}

static void
prow_close (CiSource *source)
{
  Prow *prow = (Prow *)source;
  prow->bucket->close (prow->bucket);
  g_free (prow->folder);
  g_free (prow);
}

CiSource *
prow_open (const Config *config, const CiConfig *ci, GError **error)
{
  gboolean is_remote = bucket_path_of_url (ci->url) != NULL;
  Bucket *bucket = is_remote ? bucket_open_gcs (config, ci, error) : bucket_open_folder (ci->url);
  if (bucket == NULL)
    return NULL;

  Prow *prow = g_new (Prow, 1);
  *prow = (Prow){
    .source = {
      .is_remote = is_remote,
      .page_size = GCS_PAGE_SIZE,
      .list_jobs = prow_list_jobs,
      .list_builds = prow_list_builds,
      .read_run = prow_read_run,
      .list_files = prow_list_files,
      .download = prow_download,
      .close = prow_close,
    },
    .config = ci,
    .bucket = bucket,
  };
  return &prow->source;
}
