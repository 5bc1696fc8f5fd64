/* What a run printed under the line that is shown for its failure. "Expected values to be equal:" tells a
 * reader nothing without it. */
#pragma once

#include "bot/model/run.h"
#include "bot/ports/store.h"
#include "bot/util/json.h"

/* Adds details: [line] to @evidence, which has the {test, text} of a failure of @run. It is empty unless that
 * text is the first of several lines of the cause. */
gboolean details_put (Store *store, json_object *evidence, RunId run, GError **error);
