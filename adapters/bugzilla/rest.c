#include "adapters/bugzilla/rest.h"

#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define MAX_MESSAGE_CHARACTERS 300

/* Mozilla's server takes 75 anonymous reads of bugs or comments a minute. Beyond that it blocks the address
 * for an hour without saying so, and each further request starts the hour again. */
#define PACE_MICROSECONDS G_USEC_PER_SEC
#define BLOCK_SECONDS (HOUR + MINUTE)
#define RATE_LIMIT_MESSAGE "exceeded the rate limit"

static HttpRequest *
new_request (const Bugzilla *self, const char *method, const char *path, const char *label)
{
  g_autoptr (GString) url = g_string_new (NULL);
  g_string_printf (url, "%s/rest/%s", self->config->url, path);
  if (self->api_key != NULL && self->config->auth == AUTH_QUERY)
    http_url_add_query (url, "api_key", self->api_key);

  g_autofree char *full_label = g_strconcat ("Bugzilla: ", label, NULL);
  HttpRequest *request = http_request_new (method, url->str, full_label);
  request->default_retry_after = BLOCK_SECONDS;
  if (self->tracker.tries_once)
    request->attempts = 1;
  http_request_add_header (request, "Accept", "application/json");
  if (self->api_key != NULL && self->config->auth == AUTH_HEADER)
    http_request_add_header (request, "X-BUGZILLA-API-KEY", self->api_key);
  if (self->api_key != NULL && self->config->auth == AUTH_BEARER)
    http_request_set_bearer (request, self->api_key);
  return request;
}

/* The limit is on the address, so all threads share the turns. */
static void
wait_for_turn (void)
{
  static GMutex lock;
  static gint64 next_turn;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_usleep (MAX (next_turn - g_get_monotonic_time (), 0));
  next_turn = g_get_monotonic_time () + PACE_MICROSECONDS;
}

static gboolean
counts_towards_limit (const char *path)
{
  return g_str_has_prefix (path, "bug/") && strstr (path, "/history") == NULL;
}

/* The request that starts a block gets an error with no code of its own. */
static gboolean
starts_block (json_object *answer)
{
  const char *message = json_get_string (answer, "message");
  return message != NULL && strstr (message, RATE_LIMIT_MESSAGE) != NULL;
}

static gboolean
is_login_fault (gint64 code)
{
  return code == CODE_BAD_KEY || code == CODE_LOGIN_REQUIRED || code == CODE_ACCOUNT_DISABLED;
}

static gboolean
is_server_fault (const HttpRequest *request, gint64 code)
{
  return code <= 0 || code == CODE_SERVER_CRASHED || request->status >= 500;
}

static WriteOutcome
outcome_of_failure (const HttpRequest *request, gint64 code)
{
  if (!request->maybe_sent || request->status == HTTP_TOO_MANY_REQUESTS || is_login_fault (code))
    return WRITE_NOT_MADE;
  return is_server_fault (request, code) ? WRITE_UNKNOWN : WRITE_REFUSED;
}

static void
set_bugzilla_error (const Bugzilla *self, const HttpRequest *request, json_object *answer, const char *label,
                    GError **error)
{
  g_autoptr (GString) message = g_string_new (json_get_string (answer, "message"));
  if (self->api_key != NULL)
    g_string_replace (message, self->api_key, "[key]", 0);
  g_autofree char *line = text_one_line (message->str);
  g_autofree char *shown = text_shorten (line, MAX_MESSAGE_CHARACTERS);

  ErrorCode code = ERROR_FAILED;
  if (is_login_fault (self->code))
    code = ERROR_DENIED;
  else if (is_server_fault (request, self->code) || request->status == HTTP_TOO_MANY_REQUESTS)
    code = ERROR_TEMPORARY;
  g_set_error (error, REGBOT_ERROR, code, "Bugzilla: %s: %s (code %" G_GINT64_FORMAT ")%s", label, shown,
               self->code, code == ERROR_DENIED ? "; check the API key and bugzilla.auth" : "");
}

json_object *
bugzilla_call (Bugzilla *self, const char *method, const char *path, json_object *body, const char *expected,
               const char *label, GError **error)
{
  if (self->tracker.retry_after > 0)
    {
      self->code = 0;
      self->outcome = WRITE_NOT_MADE;
      return fail_null_with (error, ERROR_TEMPORARY, "Bugzilla: %s: the server asked to be left alone",
                             label);
    }
  if (self->is_paced && counts_towards_limit (path))
    wait_for_turn ();

  g_autoptr (HttpRequest) request = new_request (self, method, path, label);
  if (body != NULL)
    http_request_set_body (request, "application/json", json_format (body), -1);
  gboolean answered = http_client_send (self->client, request, NULL);

  /* A bare `true` parses only with something after it. */
  g_string_append_c (request->response, '\n');
  g_autoptr (json_object) answer = json_parse (request->response->str, request->response->len, NULL);
  gboolean refused = json_get_bool (answer, "error");
  if (refused && starts_block (answer))
    {
      request->status = HTTP_TOO_MANY_REQUESTS;
      request->retry_after = BLOCK_SECONDS;
    }
  self->code = refused ? json_get_int (answer, "code") : 0;
  self->tracker.retry_after = answered && !refused ? 0 : request->retry_after;
  self->outcome = WRITE_DONE;
  if (answered && !refused && (expected != NULL ? json_get (answer, expected) : answer) != NULL)
    return g_steal_pointer (&answer);

  self->outcome = outcome_of_failure (request, self->code);
  if (refused)
    set_bugzilla_error (self, request, answer, label, error);
  else if (answered)
    g_set_error (error, REGBOT_ERROR, ERROR_TEMPORARY,
                 "Bugzilla: %s: the answer is %s; if this lasts, check bugzilla.url", label,
                 answer == NULL ? "not JSON" : "not what Bugzilla's REST API gives");
  else
    g_propagate_error (error, g_steal_pointer (&request->error));
  return NULL;
}
