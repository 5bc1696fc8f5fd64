/* /healthz, /readyz and /metrics. They need no login, so they hold names, counts and times, and no messages.
 */
#pragma once

#include "adapters/service/service.h"

gboolean health_serves (const char *path);
void health_answer (Service *service, Setup *setup, ServerRequest *request);
