/* The API's description in OpenAPI 3.0: templates/api/openapi.json, with a path for each command. */
#pragma once

#include "bot/config/config.h"

/* The caller owns it. */
json_object *openapi_document (const Config *config, GError **error);
