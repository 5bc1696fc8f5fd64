/* A release controller. A pass with nothing new asks for one list of tags for each stream. */
#include "adapters/http/client.h"
#include "adapters/release/documents.h"
#include "adapters/release/sources.h"
#include "bot/model/version.h"
#include "bot/ports/input.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define MAX_FAILED_TAGS 3 /* new ones in a row, before the rest of their stream waits for the next pass */

/* What a tag lacks is asked for in every pass until the payload is this old, and then this often. */
#define INCOMPLETE_RETRY (6 * HOUR)
/* A job that is still pending this long after the build will stay so. */
#define LONGEST_PENDING (2 * DAY)
#define STAMP_NEXT_PASS ""
#define USUAL_ATTEMPTS 0

typedef struct
{
  const PayloadsConfig *source;
  PayloadSink *sink;
  HttpClient *client;
  const char *token;
  guint count;
  int failed_tags;
  int listed_streams;
  GError *stream_failure; /* the first */
} Controller;

static json_object *
get_json (Controller *controller, const char *path, int attempts, GError **error)
{
  g_autofree char *url = g_strconcat (controller->source->url, path, NULL);
  g_autoptr (HttpRequest) request = http_request_new ("GET", url, path);
  request->max_bytes = DOCUMENT_MAX_BYTES;
  request->attempts = attempts;
  if (controller->token != NULL)
    http_request_set_bearer (request, controller->token);
  if (!http_client_send (controller->client, request, error))
    return NULL;

  json_object *reply = json_parse (request->response->str, request->response->len, error);
  if (reply == NULL)
    g_prefix_error (error, "%s: ", path);
  return reply;
}

static PayloadRecord *
get_record (Controller *controller, const char *path, const char *tag, int attempts, GError **error)
{
  g_autoptr (json_object) reply = get_json (controller, path, attempts, error);
  if (reply == NULL)
    return NULL;

  PayloadRecord *record = document_read (reply, controller->source->name, error);
  if (record == NULL)
    g_prefix_error (error, "%s: ", path);
  else
    {
      /* Runs name the tag, whatever version the payload gives itself. */
      g_free (record->payload->name);
      record->payload->name = g_strdup (tag);
    }
  return record;
}

/* The release info has the changelog, and the payload's own description, which not every controller serves,
 * has all the images. Either will do for now; @out_whole says that nothing more is to come. */
static PayloadRecord *
read_tag (Controller *controller, const char *stream, const char *tag, gboolean *out_whole, GError **error)
{
  g_autofree char *info_path = g_strdup_printf ("/api/v1/releasestream/%s/release/%s", stream, tag);
  g_autofree char *images_path = g_strdup_printf ("/releasetag/%s/json", tag);
  g_autoptr (GError) images_fault = NULL;
  g_autoptr (PayloadRecord) images = get_record (controller, images_path, tag, USUAL_ATTEMPTS, &images_fault);
  /* A slow changelog is not waited for when the images are there. */
  PayloadRecord *record = images != NULL ? get_record (controller, info_path, tag, 1, NULL)
                                         : get_record (controller, info_path, tag, USUAL_ATTEMPTS, error);
  *out_whole = record != NULL && record->base != NULL && !error_is (images_fault, ERROR_TEMPORARY);
  if (record == NULL || images == NULL)
    return record != NULL ? record : g_steal_pointer (&images);

  payload_free (record->payload);
  g_ptr_array_unref (record->images);
  record->payload = g_steal_pointer (&images->payload);
  record->images = g_ptr_array_ref (images->images);
  return record;
}

static void
miss_stream (Controller *controller, const char *name, const GError *problem)
{
  if (controller->stream_failure == NULL)
    controller->stream_failure = g_error_copy (problem);
  if (controller->sink != NULL)
    controller->sink->miss (controller->sink, name, problem, FALSE);
}

static gboolean
awaits_a_job (const PayloadRecord *record, gint64 now)
{
  for (guint i = 0; i < record->checks->len; i++)
    if (g_str_equal (g_array_index (record->checks, PayloadCheck, i).state, "pending"))
      return now - record->payload->created < LONGEST_PENDING;
  return FALSE;
}

static gboolean
take_tag (Controller *controller, const char *stream, json_object *entry, GError **error)
{
  PayloadSink *sink = controller->sink;
  const char *tag = json_get_string (entry, "name"), *phase = json_get_string (entry, "phase");
  const char *taken = json_get_string (sink->stamps, tag);
  g_autofree char *for_now = g_strdup_printf ("%s %" G_GINT64_FORMAT, phase, sink->now / INCOMPLETE_RETRY);
  if (g_strcmp0 (taken, phase) == 0 || g_strcmp0 (taken, for_now) == 0)
    return TRUE;

  g_autoptr (GError) problem = NULL;
  gboolean is_whole = FALSE;
  g_autoptr (PayloadRecord) record = read_tag (controller, stream, tag, &is_whole, &problem);
  if (record == NULL)
    {
      gboolean pruned_meanwhile = error_is (problem, ERROR_NOT_FOUND);
      if (!pruned_meanwhile)
        {
          sink->miss (sink, tag, problem, FALSE);
          controller->failed_tags += json_get (sink->unread, tag) == NULL;
        }
      return TRUE;
    }

  controller->failed_tags = 0;
  Payload *payload = record->payload;
  g_free (payload->phase);
  payload->phase = g_ascii_strdown (phase, -1);
  payload->url = g_strdup_printf ("%s/releasestream/%s/release/%s", controller->source->url, stream, tag);
  const char *until_whole = sink->now - payload->created < INCOMPLETE_RETRY ? STAMP_NEXT_PASS : for_now;
  return sink->take (sink, tag, is_whole && !awaits_a_job (record, sink->now) ? phase : until_whole, record,
                     error);
}

static int
compare_tags (gconstpointer a, gconstpointer b)
{
  return version_compare (json_get_string (*(json_object *const *)a, "name"),
                          json_get_string (*(json_object *const *)b, "name"));
}

/* The tags that were built, lowest first. */
static GPtrArray *
built_tags (json_object *listing)
{
  GPtrArray *tags = g_ptr_array_new ();
  JSON_FOREACH (entry, json_get (listing, "tags"))
    {
      const char *phase = json_get_string (entry, "phase");
      if (tag_is_valid (json_get_string (entry, "name")) && phase != NULL && !g_str_equal (phase, "Pending")
          && !g_str_equal (phase, "Failed"))
        g_ptr_array_add (tags, entry);
    }
  g_ptr_array_sort (tags, compare_tags);
  return tags;
}

static gboolean
read_stream (Controller *controller, const char *name, GError **error)
{
  g_autofree char *stream = g_uri_escape_string (name, NULL, FALSE);
  g_autofree char *path = g_strdup_printf ("/api/v1/releasestream/%s/tags", stream);
  g_autoptr (GError) problem = NULL;
  g_autoptr (json_object) listing = get_json (controller, path, USUAL_ATTEMPTS, &problem);
  if (listing != NULL && json_get_string (listing, "name") == NULL)
    (void)fail (&problem, "%s: the reply is not a list of tags", path);
  if (problem != NULL)
    {
      miss_stream (controller, name, problem);
      return TRUE;
    }

  g_autoptr (GPtrArray) tags = built_tags (listing);
  guint wanted = MIN (tags->len, controller->source->max_tags);
  controller->count += wanted;
  controller->listed_streams++;
  controller->failed_tags = 0;
  /* The newest first, since they matter most when the server gives out. */
  for (guint i = 1; controller->sink != NULL && i <= wanted && controller->failed_tags < MAX_FAILED_TAGS; i++)
    if (!take_tag (controller, stream, tags->pdata[tags->len - i], error))
      return FALSE;
  return TRUE;
}

/* The names of the streams that a @pattern with wildcards matches. */
static GStrv
find_streams (Controller *controller, const char *pattern, GError **error)
{
  g_autoptr (json_object) streams =
      get_json (controller, "/api/v1/releasestreams/all", USUAL_ATTEMPTS, error);
  if (streams == NULL)
    return NULL;
  if (!json_object_is_type (streams, json_type_object))
    return fail_null (error, "the controller's list of streams is not an object");

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  for (struct lh_entry *entry = lh_table_head (json_object_get_object (streams)); entry != NULL;
       entry = lh_entry_next (entry))
    if (g_pattern_match_simple (pattern, lh_entry_k (entry)))
      g_strv_builder_add (builder, lh_entry_k (entry));
  g_auto (GStrv) names = g_strv_builder_end (builder);
  return *names != NULL ? g_steal_pointer (&names) : fail_null (error, "no stream matches '%s'", pattern);
}

static gboolean
read_matching_streams (Controller *controller, const char *pattern, GError **error)
{
  if (strpbrk (pattern, "*?") == NULL)
    return read_stream (controller, pattern, error);

  g_autoptr (GError) problem = NULL;
  g_auto (GStrv) names = find_streams (controller, pattern, &problem);
  if (names == NULL)
    miss_stream (controller, pattern, problem);
  for (GStrv name = names; name != NULL && *name != NULL; name++)
    if (!read_stream (controller, *name, error))
      return FALSE;
  return TRUE;
}

gboolean
release_controller_read (const PayloadsConfig *source, const NetworkConfig *network, PayloadSink *sink,
                         guint *out_count, GError **error)
{
  g_autofree char *token = NULL;
  if ((source->token_file != NULL || source->token_env != NULL)
      && (token = input_read_secret ("payloads.token_file", source->token_file, source->token_env, error))
             == NULL)
    return FALSE;

  g_autoptr (HttpClient) client = http_client_new (network);
  Controller controller = { source, sink, client, token };
  gboolean going = TRUE;
  for (GStrv pattern = source->streams; going && *pattern != NULL; pattern++)
    going = read_matching_streams (&controller, *pattern, error);

  *out_count = controller.count;
  g_autoptr (GError) failure = controller.stream_failure;
  if (!going || failure == NULL || (sink != NULL && controller.listed_streams > 0))
    return going;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
