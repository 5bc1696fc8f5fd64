#include "adapters/git/fetch.h"

#include "bot/ports/input.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#include <gio/gio.h>
#include <signal.h>

#define CURL_PROXY_PORT 1080

/* In libcurl's order. */
static const char *const PROXY_VARIABLES[] = { "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", NULL };
static const char *const NO_PROXY_VARIABLES[] = { "no_proxy", "NO_PROXY", NULL };

/* To libcurl a bare domain covers its subdomains; libgit2 wants a leading dot for that, and no spaces. */
static char *
no_proxy_for_libgit (const char *hosts)
{
  g_auto (GStrv) names = g_strsplit_set (hosts, ", ", -1);
  GString *list = g_string_new (NULL);
  for (GStrv name = names; *name != NULL; name++)
    if (**name != '\0')
      g_string_append_printf (list, "%s,.%s,", *name + (**name == '.'), *name + (**name == '.'));
  return g_string_free (list, FALSE);
}

/* libgit2 wants the scheme and the port that libcurl assumes. */
static char *
proxy_for_libgit (const char *proxy)
{
  g_autofree char *url = g_strconcat (strstr (proxy, "://") != NULL ? "" : "http://", proxy, NULL);
  g_autoptr (GUri) uri = g_uri_parse (url, G_URI_FLAGS_ENCODED, NULL);
  if (uri == NULL || g_uri_get_port (uri) > 0 || !g_str_equal (g_uri_get_scheme (uri), "http"))
    return g_steal_pointer (&url);
  return g_uri_join (G_URI_FLAGS_ENCODED, "http", g_uri_get_userinfo (uri), g_uri_get_host (uri),
                     CURL_PROXY_PORT, "", NULL, NULL);
}

/* The setting, or else the first of the @variables that is set. */
static const char *
setting_or_variable (const char *setting, const char *const *variables)
{
  for (; setting == NULL && *variables != NULL; variables++)
    if (g_strcmp0 (g_getenv (*variables), "") > 0)
      setting = g_getenv (*variables);
  return setting;
}

static GSubprocess *
child_start (const NetworkConfig *network, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  const char *proxy = setting_or_variable (network->proxy, PROXY_VARIABLES);
  const char *no_proxy = setting_or_variable (network->no_proxy, NO_PROXY_VARIABLES);
  for (const char *const *name = PROXY_VARIABLES; *name != NULL; name++)
    g_subprocess_launcher_unsetenv (launcher, *name);
  if (proxy != NULL && *proxy != '\0')
    {
      g_autofree char *url = proxy_for_libgit (proxy);
      g_subprocess_launcher_setenv (launcher, "https_proxy", url, TRUE);
      g_subprocess_launcher_setenv (launcher, "http_proxy", url, TRUE);
    }
  if (no_proxy != NULL)
    {
      g_autofree char *hosts = no_proxy_for_libgit (no_proxy);
      g_subprocess_launcher_setenv (launcher, "no_proxy", hosts, TRUE);
    }
  return g_subprocess_launcher_spawn (launcher, error, "/proc/self/exe", GIT_FETCH_ARGUMENT, NULL);
}

static json_object *
orders_new (const Mirror *mirror, const NetworkConfig *network, GError **error)
{
  const GitConfig *entry = mirror->entry;
  g_autofree char *token = NULL;
  if ((entry->token_file != NULL || entry->token_env != NULL)
      && (token = input_read_secret ("git.token_file", entry->token_file, entry->token_env, error)) == NULL)
    return NULL;

  json_object *orders = json_object_new_object ();
  json_put_string (orders, "remote", mirror->remote);
  json_put_string (orders, "root", mirror->root);
  json_put_string (orders, "path", mirror->path);
  json_put_string (orders, "user", entry->user);
  json_put_string (orders, "token", token);
  json_put_string (orders, "ca_file", network->ca_file);
  json_put_int (orders, "timeout", entry->timeout);
  json_put_int (orders, "disk_budget", entry->disk_budget);
  return orders;
}

gboolean
mirror_fetch (const Mirror *mirror, const NetworkConfig *network, GError **error)
{
  g_autoptr (json_object) orders = orders_new (mirror, network, error);
  g_autoptr (GSubprocess) child = orders != NULL ? child_start (network, error) : NULL;
  if (child == NULL)
    return FALSE;

  g_autofree char *said = NULL;
  if (!g_subprocess_communicate_utf8 (child, json_format (orders), g_cancellable_get_current (), &said, NULL,
                                      error))
    {
      g_subprocess_force_exit (child);
      g_subprocess_wait (child, NULL, NULL);
      return FALSE;
    }
  if (g_subprocess_get_successful (child))
    return TRUE;
  if (!g_subprocess_get_if_signaled (child))
    return fail (error, "cannot fetch it: %s", said);
  if (g_subprocess_get_term_sig (child) != SIGALRM)
    return fail (error, "its fetch was ended: %s", g_strsignal (g_subprocess_get_term_sig (child)));

  g_autofree char *timeout = duration_format (mirror->entry->timeout);
  return fail_with (error, ERROR_TEMPORARY, "its fetch took more than the `timeout` of %s", timeout);
}
