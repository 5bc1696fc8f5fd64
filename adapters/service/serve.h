/* `regbot serve`. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *config_path;
  gint64 fixed_now;   /* the clock stands at this time; 0 lets it run */
  const char *listen; /* replaces http.listen, or NULL */
  gboolean is_demo;
} ServeOptions;

/* Serves until SIGTERM or SIGINT, and reloads on SIGHUP. It logs the address. FALSE when it cannot start. */
gboolean service_run (const ServeOptions *options, GError **error);
