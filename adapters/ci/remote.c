#include "adapters/ci/remote.h"

#include "adapters/http/client.h"
#include "bot/ports/input.h"
#include "bot/read/file_reader.h"
#include "bot/util/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

struct Remote
{
  HttpClient *client;
  const CiConfig *ci;
  char *token;
};

static char *
read_token (const CiConfig *ci, GError **error)
{
  return input_read_secret ("token_file", ci->token_file, ci->token_env, error);
}

Remote *
remote_open (const Config *config, const CiConfig *ci, GError **error)
{
  char *token = NULL;
  if ((ci->token_file != NULL || ci->token_env != NULL) && (token = read_token (ci, error)) == NULL)
    return NULL;

  Remote *remote = g_new (Remote, 1);
  *remote = (Remote){ http_client_new (&config->network), ci, token };
  return remote;
}

void
remote_close (Remote *remote)
{
  http_client_free (remote->client);
  g_free (remote->token);
  g_free (remote);
}

static gboolean
write_to_file (const char *data, gsize length, gpointer descriptor, GError **error)
{
  for (gssize written; length > 0; data += written, length -= written)
    if ((written = write (GPOINTER_TO_INT (descriptor), data, length)) < 0)
      return fail_with (error, ERROR_TEMPORARY, "cannot write in %s: %s", g_get_tmp_dir (),
                        g_strerror (errno));
  return TRUE;
}

static void
empty_file (gpointer descriptor)
{
  if (ftruncate (GPOINTER_TO_INT (descriptor), 0) == 0)
    lseek (GPOINTER_TO_INT (descriptor), 0, SEEK_SET);
}

typedef struct
{
  const char *url, *label;
  guint64 max_bytes;
  gboolean follows_redirects;
  int descriptor; /* takes the body, unless it is -1 */
} Get;

static HttpRequest *
send_once (const Remote *remote, const Get *get)
{
  HttpRequest *request = http_request_new ("GET", get->url, get->label);
  request->max_bytes = get->max_bytes;
  request->follows_redirects = get->follows_redirects;
  if (remote->token != NULL && remote->ci->user != NULL)
    http_request_set_login (request, remote->ci->user, remote->token);
  else if (remote->token != NULL)
    http_request_set_bearer (request, remote->token);
  if (get->descriptor >= 0)
    {
      request->sink = write_to_file;
      request->rewind = empty_file;
      request->user_data = GINT_TO_POINTER (get->descriptor);
    }
  http_client_send (remote->client, request, NULL);
  return request;
}

/* Whether the token's file now holds another one. A pass can outlast a token. */
static gboolean
renew_token (Remote *remote)
{
  g_autofree char *token = remote->token != NULL ? read_token (remote->ci, NULL) : NULL;
  if (token == NULL || g_str_equal (token, remote->token))
    return FALSE;
  g_free (remote->token);
  remote->token = g_steal_pointer (&token);
  return TRUE;
}

/* The request, with its outcome. */
static HttpRequest *
send_logged_in (Remote *remote, const Get *get)
{
  g_autoptr (HttpRequest) request = send_once (remote, get);
  if (request->status == HTTP_UNAUTHORIZED && renew_token (remote))
    return send_once (remote, get);
  return g_steal_pointer (&request);
}

static int
download (Remote *remote, Get get, GError **error)
{
  g_autofree char *path = NULL;
  g_autoptr (GError) fault = NULL;
  int descriptor = g_file_open_tmp ("regbot-XXXXXX", &path, &fault);
  if (descriptor < 0)
    {
      g_set_error_literal (error, REGBOT_ERROR, ERROR_TEMPORARY, fault->message);
      return -1;
    }
  g_unlink (path);

  get.descriptor = descriptor;
  g_autoptr (HttpRequest) request = send_logged_in (remote, &get);
  if (request->error != NULL)
    {
      /* An expired token says nothing about the file, so its run must wait and not be stored without it. */
      if (request->status == HTTP_UNAUTHORIZED)
        request->error->code = ERROR_TEMPORARY;
      g_propagate_error (error, g_steal_pointer (&request->error));
      close (descriptor);
      return -1;
    }
  lseek (descriptor, 0, SEEK_SET);
  return descriptor;
}

int
remote_download (Remote *remote, const char *url, const char *label, GError **error)
{
  return download (remote, (Get){ url, label, FILE_MAX_BYTES, .follows_redirects = TRUE }, error);
}

/* A login page or a proxy's notice must not read as an empty listing. */
static json_object *
parse_answer (const char *text, gsize length, const char *label, GError **error)
{
  g_autoptr (json_object) answer = json_parse (length > 0 ? text : "", length, NULL);
  if (!json_object_is_type (answer, json_type_object))
    return fail_null_with (error, ERROR_TEMPORARY,
                           "%s: the answer is not a JSON object; check the source's url", label);
  return g_steal_pointer (&answer);
}

json_object *
remote_get_json (Remote *remote, const char *url, const char *label, GError **error)
{
  g_autoptr (HttpRequest) request =
      send_logged_in (remote, &(Get){ url, label, REMOTE_MAX_JSON, .descriptor = -1 });
  if (request->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&request->error));
      return NULL;
    }
  return parse_answer (request->response->str, request->response->len, label, error);
}

gboolean
remote_use_large_json (Remote *remote, const char *url, const char *label, JsonFunc func, gpointer data,
                       GError **error)
{
  int descriptor = download (remote, (Get){ url, label, REMOTE_MAX_JSON }, error);
  g_autoptr (GMappedFile) file =
      descriptor >= 0 ? g_mapped_file_new_from_fd (descriptor, FALSE, error) : NULL;
  if (descriptor >= 0)
    close (descriptor);
  if (file == NULL)
    return FALSE;

  static GMutex one_at_a_time;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&one_at_a_time);
  g_autoptr (json_object) answer =
      parse_answer (g_mapped_file_get_contents (file), g_mapped_file_get_length (file), label, error);
  if (answer != NULL)
    func (answer, data);
  return answer != NULL;
}
