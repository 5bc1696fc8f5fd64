#include "adapters/service/serve.h"
#include "adapters/service/listeners.h"
#include "bot/commands/command.h"
#include "bot/ports/store_chat.h"
#include "bot/util/error.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/file.h>

/* Work that has not ended by then is abandoned, which loses as little as a kill does. */
#define STOP_SECONDS 25

typedef struct
{
  const ServeOptions *options;
  Service *service;
  Listeners listeners;
  GMainLoop *loop;
} Process;

static gboolean
reload (Process *process, GError **error)
{
  g_autoptr (Setup) old = service_setup (process->service);
  g_autoptr (Setup) setup = setup_load (old->config->path, process->options->fixed_now, error);
  if (setup == NULL)
    return FALSE;
  if (!g_str_equal (setup->config->state_dir, old->config->state_dir))
    return fail (error, "a new state_dir takes a restart");
  return listeners_update (&process->listeners, process->service, setup, process->options->listen, error);
}

static gboolean
on_reload (gpointer data)
{
  Process *process = data;
  g_autoptr (GError) error = NULL;
  gboolean reloaded = reload (process, &error);
  g_atomic_int_set (&process->service->reload_failed, !reloaded);
  if (reloaded)
    g_message ("reloaded the configuration");
  else
    g_warning ("keeping the old configuration: %s", error->message);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_stop (gpointer data)
{
  g_main_loop_quit (((Process *)data)->loop);
  return G_SOURCE_CONTINUE;
}

/* Two services would announce everything twice. Closing the result, or dying, gives the lock up. */
static int
state_lock (const Config *config, GError **error)
{
  g_autofree char *path = g_build_filename (config->state_dir, "serve.lock", NULL);
  int file = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0 && flock (file, LOCK_EX | LOCK_NB) == 0)
    return file;

  if (errno == EWOULDBLOCK)
    g_set_error (error, REGBOT_ERROR, ERROR_FAILED, "another `regbot serve` is using %s", config->state_dir);
  else
    g_set_error (error, REGBOT_ERROR, ERROR_FAILED, "cannot lock %s: %s", path, g_strerror (errno));
  if (file >= 0)
    close (file);
  return -1;
}

/* Takes over @setup, so that it goes once a reload has replaced it. */
static gboolean
serve_until_stopped (const ServeOptions *options, Setup *setup, GError **error)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  g_autoptr (Service) service = service_new (setup);
  service->is_demo = options->is_demo;
  Process process = { options, service, .loop = loop };
  g_unix_signal_add (SIGHUP, on_reload, &process);
  g_unix_signal_add (SIGTERM, on_stop, &process);
  g_unix_signal_add (SIGINT, on_stop, &process);

  gboolean started = listeners_update (&process.listeners, service, setup, options->listen, error);
  setup_unref (setup);
  if (started)
    {
      g_main_loop_run (loop);
      g_message ("stopping");
      alarm (STOP_SECONDS);
    }
  g_cancellable_cancel (service->stopping);
  listeners_stop (&process.listeners);
  while (g_source_remove_by_user_data (&process))
    continue;
  return started;
}

/* Opens the store, which migrates it, before any thread does. Returns the lock, or -1. */
static int
state_prepare (const Config *config, GError **error)
{
  g_autoptr (Store) store = store_open (config->state_dir, error);
  int lock = store ? state_lock (config, error) : -1;
  if (lock < 0 || store_deliveries_recover (store, error))
    return lock;
  close (lock);
  return -1;
}

gboolean
service_run (const ServeOptions *options, GError **error)
{
  if (options->listen != NULL && !listen_address_check ("--listen", options->listen, error))
    return FALSE;
  g_autoptr (Setup) setup = setup_load (options->config_path, options->fixed_now, error);
  int lock = setup ? state_prepare (setup->config, error) : -1;
  if (lock < 0)
    return FALSE;

  gboolean served = serve_until_stopped (options, g_steal_pointer (&setup), error);
  alarm (0);
  close (lock);
  return served;
}

static json_object *
serve_run (Bot *bot, json_object *args, GError **error)
{
  ServeOptions options = { bot->config_path, bot->clock_is_fixed ? bot->now : 0,
                           json_get_string (args, "listen") };
  return service_run (&options, error) ? json_object_new_object () : NULL;
}

static const Param params[] = { { "listen", PARAM_TEXT }, { 0 } };
const Command command_serve = { "serve", serve_run, params, COMMAND_WRITES | COMMAND_LOCAL };
