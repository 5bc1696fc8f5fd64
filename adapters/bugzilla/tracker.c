/* Opening a Bugzilla, and proving whom it takes us for. */
#include "adapters/bugzilla/rest.h"
#include "bot/ports/input.h"
#include "bot/util/error.h"

#define MAX_COMMENT_CHARACTERS 65535

static void
bugzilla_free (Tracker *tracker)
{
  Bugzilla *self = (Bugzilla *)tracker;
  http_client_free (self->client);
  g_free (self->api_key);
  g_free (self);
}

static gboolean
read_key (const Config *config, char **out_key, GError **error)
{
  const TrackerConfig *settings = &config->tracker;
  if (settings->api_key_file == NULL && settings->api_key_env == NULL)
    return config->mode != MODE_LIVE
           || fail (error, "live mode needs an API key: set bugzilla.api_key_file or bugzilla.api_key_env");

  *out_key =
      input_read_secret ("bugzilla.api_key_file", settings->api_key_file, settings->api_key_env, error);
  return *out_key != NULL;
}

Tracker *
tracker_open (const Config *config, GError **error)
{
  char *api_key = NULL;
  if (config->tracker.url == NULL)
    return fail_null (error, "no tracker is configured: set bugzilla.url");
  if (!read_key (config, &api_key, error))
    return NULL;

  Bugzilla *self = g_new0 (Bugzilla, 1);
  self->config = &config->tracker;
  self->client = http_client_new (&config->network);
  self->api_key = api_key;
  self->tracker = (Tracker){
    .log_in = bugzilla_log_in,
    .read_time = bugzilla_read_time,
    .discover = bugzilla_discover,
    .search = bugzilla_search,
    .read_details = bugzilla_read_details,
    .read_bug = bugzilla_read_bug,
    .find_filed = bugzilla_find_filed,
    .write = bugzilla_write,
    .free = bugzilla_free,
    .max_comment_characters = MAX_COMMENT_CHARACTERS - strlen (MARKDOWN_OFF),
  };
  return &self->tracker;
}

char *
tracker_bug_url (const Config *config, BugId id)
{
  if (config->tracker.url == NULL)
    return NULL;
  return g_strdup_printf ("%s/show_bug.cgi?id=%" G_GINT64_FORMAT, config->tracker.url, id);
}

/* Asks @path, which only some servers have. A server without it gives TRUE and no answer. */
static gboolean
ask_identity (Bugzilla *self, const char *path, const char *member, json_object **out_answer, GError **error)
{
  g_autoptr (GError) failure = NULL;
  *out_answer = bugzilla_get (self, path, member, "logging in", &failure);
  if (*out_answer != NULL || self->outcome == WRITE_REFUSED || self->code == CODE_LOGIN_REQUIRED)
    return TRUE;
  if (error_is (failure, ERROR_NOT_FOUND))
    return fail (error, "%s; check bugzilla.url, which is the site's address without /rest",
                 failure->message);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/* A key sent in the wrong style is ignored, and reads then succeed as anonymous. */
gboolean
bugzilla_log_in (Tracker *tracker, GError **error)
{
  Bugzilla *self = (Bugzilla *)tracker;
  const char *user = self->config->user;
  if (self->api_key == NULL)
    return bugzilla_is_mozilla (self, &self->is_paced, error);

  g_autoptr (GString) path = g_string_new ("valid_login");
  http_url_add_query (path, "login", user);
  g_autoptr (json_object) validity = NULL;
  if (!ask_identity (self, path->str, NULL, &validity, error))
    return FALSE;
  /* Mozilla's server answers a bare boolean. */
  if (json_object_is_type (validity, json_type_boolean)
          ? json_object_get_boolean (validity)
          : json_object_get_boolean (json_get (validity, "result")))
    return TRUE;

  g_autoptr (json_object) identity = NULL;
  if (!ask_identity (self, "whoami", "name", &identity, error))
    return FALSE;
  const char *name = json_get_string (identity, "name");
  if (name == NULL)
    return fail_with (error, ERROR_DENIED,
                      "Bugzilla does not take the API key for %s's; check bugzilla.user, and bugzilla.auth "
                      "(query for stock servers, bearer for Red Hat's, header for Mozilla's)",
                      user);
  return g_ascii_strcasecmp (name, user) == 0
         || fail_with (error, ERROR_DENIED, "Bugzilla's API key belongs to %s, but bugzilla.user is %s", name,
                       user);
}

gboolean
bugzilla_read_time (Tracker *tracker, gint64 *out_time, GError **error)
{
  g_autoptr (json_object) answer =
      bugzilla_get ((Bugzilla *)tracker, "time", "db_time", "reading its clock", error);
  if (answer == NULL)
    return FALSE;
  *out_time = json_get_time (answer, "db_time");
  return *out_time != 0 || fail (error, "Bugzilla's clock reads %s, which is no time", json_format (answer));
}
