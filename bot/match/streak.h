/* A test that has not passed since it last failed still has that fault, though a fix that did not work may
 * have changed the values in its message. */
#pragma once

#include "bot/model/occurrence.h"
#include "bot/model/run.h"
#include "bot/ports/store.h"

/* An array of Occurrence: how the test of @failure failed in the runs just before @run, if it did in like
 * words and @failure compares values. */
GPtrArray *streak_failures_before (Store *store, const Run *run, const Occurrence *failure, GError **error);
