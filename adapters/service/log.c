#include "adapters/service/log.h"
#include "bot/util/clock.h"
#include "bot/util/json.h"
#include <stdio.h>

static GPrivate task_name = G_PRIVATE_INIT (g_free);

static const char *
level_name (GLogLevelFlags level)
{
  if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL))
    return "error";
  if (level & G_LOG_LEVEL_WARNING)
    return "warning";
  return level & G_LOG_LEVEL_DEBUG ? "debug" : "info";
}

static void
write_json (const char *domain, GLogLevelFlags level, const char *message, gpointer data G_GNUC_UNUSED)
{
  if (g_log_writer_default_would_drop (level, domain))
    return;
  g_autoptr (json_object) line = json_object_new_object ();
  json_put_time (line, "time", clock_now ());
  json_put_string (line, "level", level_name (level));
  json_put_string (line, "task", g_private_get (&task_name));
  json_put_string (line, "message", message);
  fprintf (stderr, "%s\n", json_format (line));
}

static void
write_text (const char *domain, GLogLevelFlags level, const char *message, gpointer data G_GNUC_UNUSED)
{
  if (g_log_writer_default_would_drop (level, domain))
    return;
  const char *task = g_private_get (&task_name);
  g_autofree char *time = time_format (clock_now ());

  /* Messages quote what sources and callers sent, which must not forge a line. */
  g_autofree char *line = g_strdup (message);
  for (char *at = line; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      *at = ' ';
  fprintf (stderr, "%s %s %s%s%s\n", time, level_name (level), task ? task : "", task ? ": " : "", line);
}

void
log_start (gboolean as_json)
{
  g_log_set_default_handler (as_json ? write_json : write_text, NULL);
}

void
log_set_task (const char *name)
{
  g_private_replace (&task_name, g_strdup (name));
}
