/* What the ranking of tests and the view of one test share. */
#pragma once

#include "bot/facts/test_history.h"
#include "bot/suspects/owners.h"

/* The TEST of bot/views/tests.h, which the caller owns. */
json_object *test_row (Bot *bot, TestHistory *history, TestId test, const char *name, Owners *owners,
                       GError **error);

/* Puts runs, failed and rate into @object, and returns it. */
json_object *failures_put (json_object *object, Count count);

/* Whether @test is a step of the CI system, or a parent that has only ever repeated other failures. */
gboolean test_is_wrapper (Bot *bot, TestId test, const char *name, gboolean *out_is_wrapper, GError **error);

/* Whether @name has @text, in any letter case. */
gboolean test_name_has (const char *name, const char *text);
