/* The name of a test, which is all that identifies it from run to run. A suite is no part of it, since
 * runners name suites after shards, browsers and times. */
#pragma once

#include "bot/model/test_case.h"

#define TEST_MAX_NAME 1000 /* characters */

/* Appends the name that people quote: a method with its class, but a sentence or a Go test alone. */
void test_identity_append (const TestCase *test, GString *out);

/* @name as it is stored: one short line with no secrets. @out_is_cut may be NULL. */
char *test_identity_tidy (const char *name, gboolean *out_is_cut);
