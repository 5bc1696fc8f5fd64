/* Finds the failures that only repeat another failure of the same run. */
#pragma once

#include "bot/config/logs.h"

/* Sets Failure.wrapper in @failures on:
 * - a test whose subtest, named PARENT/CHILD, failed;
 * - a step that quotes the name of a test that failed, or whose folder holds that test's report;
 * - one of logs.wrappers, when something that can lie inside it failed.
 * A step that is the only thing to fail stays a failure. */
void wrappers_mark (GPtrArray *failures, const LogsConfig *config);
