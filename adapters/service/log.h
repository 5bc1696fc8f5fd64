/* The service's log: one line for each message, on standard error. Code anywhere logs with g_message () and
 * g_warning (). G_MESSAGES_DEBUG=all adds a line for each request and each pass. */
#pragma once

#include <glib.h>

/* May be called again, to change the format. */
void log_start (gboolean as_json);

/* Names the task that this thread's messages come from. */
void log_set_task (const char *name);
