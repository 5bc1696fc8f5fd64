#include "adapters/service/metrics.h"

static void
family_start (GString *out, const char *name, const char *help)
{
  const char *type = g_str_has_suffix (name, "_total") ? "counter" : "gauge";
  g_string_append_printf (out, "# HELP regbot_%s %s\n# TYPE regbot_%s %s\n", name, help, name, type);
}

static void
single_add (GString *out, const char *name, const char *help, gint64 value)
{
  family_start (out, name, help);
  g_string_append_printf (out, "regbot_%s %" G_GINT64_FORMAT "\n", name, value);
}

static void
label_add (GString *out, const char *name, const char *value)
{
  g_autoptr (GString) escaped = g_string_new (value);
  g_string_replace (escaped, "\\", "\\\\", 0);
  g_string_replace (escaped, "\"", "\\\"", 0);
  g_string_replace (escaped, "\n", "\\n", 0);
  g_string_append_printf (out, "%s%s=\"%s\"", out->str[out->len - 1] == '{' ? "" : ",", name, escaped->str);
}

/* A sample for each of @rows, with its members @labels as labels. Times become seconds, and null becomes 0.
 */
static void
rows_add (GString *out, const char *name, const char *help, json_object *rows, const char *const *labels,
          const char *key)
{
  family_start (out, name, help);
  JSON_FOREACH (row, rows)
    {
      g_string_append_printf (out, "regbot_%s{", name);
      for (const char *const *label = labels; *label != NULL; label++)
        label_add (out, *label, json_get_string (row, *label));
      double value = json_get_string (row, key) ? json_get_time (row, key)
                                                : json_object_get_double (json_get (row, key));
      g_string_append_printf (out, "} %.15g\n", value);
    }
}

static void
store_metrics_add (GString *out, json_object *health)
{
  static const char *const source[] = { "kind", "name", NULL };
  json_object *sources = json_get (health, "sources");
  rows_add (out, "source_last_success_timestamp_seconds",
            "When the source was last read in full; 0 if never.", sources, source, "last_success");
  rows_add (out, "source_stale", "Whether that is longer ago than stale_after.", sources, source, "stale");
  rows_add (out, "source_failing", "Whether the last attempt failed.", sources, source, "failing");

  json_object *outbox = json_get (health, "outbox");
  single_add (out, "outbox_depth", "Actions that wait to be sent or approved.",
              json_get_int (outbox, "depth"));
  family_start (out, "outbox_actions", "Actions by state.");
  json_object_object_foreach (json_get (outbox, "states"), state, count)
    g_string_append_printf (out, "regbot_outbox_actions{state=\"%s\"} %d\n", state,
                            json_object_get_int (count));
  single_add (out, "outbox_paused", "Whether writes are paused.", json_get_bool (outbox, "paused"));
  single_add (out, "outbox_flood_alarm", "Whether the flood alarm holds actions back.",
              json_get_bool (outbox, "alarm"));
  single_add (out, "runs", "Runs in the store.", json_get_int (health, "runs"));
  single_add (out, "database_bytes", "The database's size, without its log.",
              json_get_int (health, "database_bytes"));
}

static void
task_metrics_add (GString *out, Scheduler *scheduler)
{
  static const char *const task[] = { "task", NULL };
  g_autoptr (json_object) tasks = scheduler_describe (scheduler);
  rows_add (out, "task_passes_total", "Passes that have ended.", tasks, task, "passes");
  rows_add (out, "task_failures_total", "Passes that failed.", tasks, task, "failures");
  rows_add (out, "task_seconds_total", "Time taken by the passes that have ended.", tasks, task, "seconds");
  rows_add (out, "task_running", "Whether a pass is in progress.", tasks, task, "running");
}

static void
request_metrics_add (GString *out, Service *service)
{
  static const char *const names[ROUTE_COUNT] = {
    [ROUTE_PAGE] = "page", [ROUTE_API] = "api",       [ROUTE_PUSH] = "push",
    [ROUTE_CHAT] = "chat", [ROUTE_HEALTH] = "health",
  };
  family_start (out, "http_requests_total", "Requests answered.");
  for (int route = 0; route < ROUTE_COUNT; route++)
    for (int status = 0; status <= MAX_HTTP_STATUS; status++)
      {
        guint count = g_atomic_int_get (&service->replies[route][status]);
        if (count > 0)
          g_string_append_printf (out, "regbot_http_requests_total{route=\"%s\",code=\"%d\"} %u\n",
                                  names[route], status, count);
      }
}

char *
metrics_format (Service *service, const Config *config, json_object *health)
{
  GString *out = g_string_new (NULL);
  family_start (out, "build_info", "The version, as a label.");
  g_string_append (out, "regbot_build_info{version=\"" REGBOT_VERSION "\"} 1\n");
  single_add (out, "start_time_seconds", "When the service started.", service->started);
  single_add (out, "live", "1 in live mode, 0 in a dry run.", config->mode == MODE_LIVE);
  single_add (out, "config_last_reload_successful", "Whether the last reload took effect.",
              !g_atomic_int_get (&service->reload_failed));
  single_add (out, "ready", "Whether the database can be read.", json_get_bool (health, "ready"));
  if (json_get_bool (health, "ready"))
    store_metrics_add (out, health);
  task_metrics_add (out, service->scheduler);
  request_metrics_add (out, service);
  return g_string_free (out, FALSE);
}
