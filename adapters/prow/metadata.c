#include "adapters/prow/metadata.h"

#include "bot/model/revision.h"
#include "bot/util/error.h"

#define COMMIT_DIGITS 40
#define CLUSTER_VERSION "/gather-extra/artifacts/clusterversion.json"

/* As seconds this is in the year 5138, so a larger time is in milliseconds. */
#define MAX_SECONDS 100000000000

gboolean
metadata_read_text (Bucket *bucket, const char *name, char **out_text, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (FileReader) reader = bucket->read (bucket, name, &fault);
  *out_text = NULL;
  if (reader == NULL && !error_is (fault, ERROR_NOT_FOUND))
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }
  if (reader == NULL)
    return TRUE;

  GString *text = g_string_new (NULL);
  for (const GString *piece;
       text->len <= METADATA_MAX_BYTES && (piece = file_reader_next (reader, NULL)) != NULL;)
    g_string_append_len (text, piece->str, piece->len);
  *out_text = g_string_free (text, FALSE);
  return TRUE;
}

static gboolean
read_json (Bucket *bucket, const char *folder, const char *file, Run *run, json_object **out_json,
           GError **error)
{
  g_autofree char *name = g_build_path ("/", folder, file, NULL);
  g_autofree char *text = NULL;
  if (!metadata_read_text (bucket, name, &text, error))
    return FALSE;

  g_autoptr (GError) fault = NULL;
  if (text != NULL && strlen (text) > METADATA_MAX_BYTES)
    run_add_problem (run, "%s: larger than the limit of 4 MiB", file);
  else if (text != NULL && (*out_json = json_parse (text, -1, &fault)) == NULL)
    run_add_problem (run, "%s: %s", file, fault->message);
  return TRUE;
}

static gint64
timestamp_of (json_object *file)
{
  gint64 time = CLAMP (json_object_get_double (json_get (file, "timestamp")), 0, MAX_SECONDS * 1000.0);
  return time > MAX_SECONDS ? time / 1000 : time;
}

static void
read_outcome (json_object *finished, json_object *status, Run *run, gboolean *out_provisional)
{
  /* prowjob.json can still say "pending" beside a finished.json, so it comes second. */
  run->finished = timestamp_of (finished);
  if (run->finished == 0)
    {
      *out_provisional = TRUE;
      if (run_result_parse (json_get_string (status, "state"), &run->result))
        run->finished = json_get_time (status, "completionTime");
      return;
    }

  *out_provisional = g_strcmp0 (json_get_string (json_get (finished, "metadata"), "uploader"), "crier") == 0;
  if (run_result_parse (json_get_string (finished, "result"), &run->result))
    return;
  if (json_get_bool (finished, "passed"))
    run->result = RUN_SUCCESS;
  else if (!run_result_parse (json_get_string (status, "state"), &run->result))
    run->result = json_get (finished, "passed") != NULL ? RUN_FAILURE : RUN_ERROR;
}

/* The tag in a variable such as RELEASE_IMAGE_ARM64_LATEST. A digest, or a name such as "latest", is none. */
static const char *
tag_in_environment (json_object *spec, const char *suffix)
{
  JSON_FOREACH (container, json_get (json_get (spec, "pod_spec"), "containers"))
    JSON_FOREACH (variable, json_get (container, "env"))
      {
        const char *name = json_get_string (variable, "name");
        const char *image = json_get_string (variable, "value");
        if (name == NULL || image == NULL || !g_str_has_prefix (name, "RELEASE_IMAGE_")
            || !g_str_has_suffix (name, suffix))
          continue;
        const char *colon = strchr (image, '@') ? NULL : strrchr (image, ':');
        if (colon != NULL && g_ascii_isdigit (colon[1]) && strchr (colon, '/') == NULL)
          return colon + 1;
      }
  return NULL;
}

/* Jobs that do not upgrade name their payload as the initial one too. */
static gboolean
set_payloads (Run *run, const char *payload, const char *from)
{
  if (payload == NULL || *payload == '\0')
    return FALSE;

  g_clear_pointer (&run->repository, g_free);
  g_free (run->payload);
  run->payload = g_strdup (payload);
  run->from_payload = from != NULL && *from != '\0' && !g_str_equal (from, payload) ? g_strdup (from) : NULL;
  return TRUE;
}

static gboolean
is_commit (const char *text)
{
  return text != NULL && strlen (text) >= COMMIT_DIGITS && text[strspn (text, "0123456789abcdef")] == '\0';
}

static char *
repository_of (json_object *refs, json_object *started)
{
  if (json_get_string (refs, "repo_link") != NULL)
    return g_strdup (json_get_string (refs, "repo_link"));
  if (json_get_string (refs, "org") != NULL && json_get_string (refs, "repo") != NULL)
    return g_strconcat (json_get_string (refs, "org"), "/", json_get_string (refs, "repo"), NULL);

  json_object *repositories = json_get (started, "repos");
  if (!json_object_is_type (repositories, json_type_object) || json_object_object_length (repositories) != 1)
    return NULL;
  return g_strdup (lh_entry_k (lh_table_head (json_object_get_object (repositories))));
}

static void
read_commit (json_object *spec, json_object *started, json_object *finished, Run *run)
{
  json_object *refs =
      json_get (spec, "refs") ? json_get (spec, "refs") : json_at (json_get (spec, "extra_refs"), 0);
  const char *commits[] = {
    json_get_string (json_at (json_get (refs, "pulls"), 0), "sha"),
    json_get_string (refs, "base_sha"),
    json_get_string (started, "repo-commit"),
    json_get_string (finished, "revision"),
  };
  for (gsize i = 0; i < G_N_ELEMENTS (commits) && run->payload == NULL; i++)
    if (is_commit (commits[i]))
      {
        run->payload = g_strdup (commits[i]);
        run->repository = repository_of (refs, started);
      }
}

static void
read_prow_job (json_object *job, Run *run)
{
  json_object *spec = json_get (job, "spec");
  json_object *notes = json_get (json_get (job, "metadata"), "annotations");
  if (!set_payloads (run, json_get_string (notes, "release.openshift.io/tag"),
                     json_get_string (notes, "release.openshift.io/from-tag")))
    set_payloads (run, tag_in_environment (spec, "_LATEST"), tag_in_environment (spec, "_INITIAL"));

  run_kind_parse (json_get_string (spec, "type"), &run->kind);
  run->pull_request = json_get_int (json_at (json_get (json_get (spec, "refs"), "pulls"), 0), "number");
  if (run->pull_request != 0)
    run_set_branch (run, json_get_string (json_get (spec, "refs"), "base_ref"), NULL);
  run_set_url (run, json_get_string (json_get (job, "status"), "url"));
}

gboolean
metadata_read (Bucket *bucket, const char *folder, Run *run, gboolean *out_provisional, GError **error)
{
  g_autoptr (json_object) finished = NULL;
  g_autoptr (json_object) job = NULL;
  g_autoptr (json_object) started = NULL;
  if (!read_json (bucket, folder, "finished.json", run, &finished, error)
      || !read_json (bucket, folder, "prowjob.json", run, &job, error))
    return FALSE;

  read_outcome (finished, json_get (job, "status"), run, out_provisional);
  read_prow_job (job, run);
  run->started = json_get_time (json_get (job, "status"), "pendingTime");
  if (run->started == 0)
    run->started = json_get_time (json_get (job, "status"), "startTime");
  if (run->started != 0 && (run->payload != NULL || run->finished == 0))
    return TRUE;

  if (!read_json (bucket, folder, "started.json", run, &started, error))
    return FALSE;
  if (run->started == 0)
    run->started = timestamp_of (started);
  if (run->payload == NULL)
    read_commit (json_get (job, "spec"), started, finished, run);
  return TRUE;
}

gboolean
metadata_read_cluster_version (Bucket *bucket, const char *folder, GPtrArray *files, Run *run, GError **error)
{
  guint i = 0;
  while (i < files->len && !g_str_has_suffix (((RunFile *)files->pdata[i])->name, CLUSTER_VERSION))
    i++;
  if (i == files->len || run->kind == RUN_PRESUBMIT || (run->payload != NULL && !is_commit (run->payload)))
    return TRUE;

  g_autoptr (json_object) list = NULL;
  if (!read_json (bucket, folder, ((RunFile *)files->pdata[i])->name, run, &list, error))
    return FALSE;
  json_object *history = json_get (json_get (json_at (json_get (list, "items"), 0), "status"), "history");
  if (json_length (history) > 0)
    set_payloads (run, json_get_string (json_at (history, 0), "version"),
                  json_get_string (json_at (history, json_length (history) - 1), "version"));
  return TRUE;
}

void
ci_describe_folder (const char *folder, Run *run)
{
  gboolean provisional;
  Bucket *bucket = bucket_open_folder (folder);
  metadata_read (bucket, "", run, &provisional, NULL);
  bucket->close (bucket);
}
