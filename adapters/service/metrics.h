/* Prometheus's text format. */
#pragma once

#include "adapters/service/service.h"

#define METRICS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* @health is what /healthz gives. The caller frees the result. */
char *metrics_format (Service *service, const Config *config, json_object *health);
