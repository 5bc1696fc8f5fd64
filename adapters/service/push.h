/* POST /api/v1/runs: stores a run from uploaded reports and logs, and answers with the bugs that it matches.
 */
#pragma once

#include "adapters/service/api.h"
#include "adapters/service/service.h"

#define PUSH_PATH API_PREFIX "runs"

void push_answer (Service *service, Setup *setup, ServerRequest *request);
