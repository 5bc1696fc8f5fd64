/* A test has several spellings: a report, the console and a person each add or leave out its class, its file
 * or its parameters. Names are compared by their parts, in any letter case. */
#pragma once

#include "bot/text/digest.h"

/* Whether one name ends with the other, as tests/test_pay.py::test_refund and test_refund do. */
gboolean test_names_equal (const char *first, const char *second);

/* Whether @child is a subtest or a row of parameters of @parent. */
gboolean test_is_parent (const char *parent, const char *child);

/* Either of those, either way round. */
gboolean test_names_related (const char *first, const char *second);

/* Where in @test its subtest or its parameters start, or NULL. */
const char *test_parameters (const char *test);

/* Whether they are subtests or rows of one test. */
gboolean test_names_are_siblings (const char *first, const char *second);

/* Whether @text names @test or its parent, in a way that cannot be chance: by a name that is no ordinary
 * word, or by several words in a row. */
gboolean text_names_test (const char *text, const char *test);

/* Equal for the spellings of one test, and for few others. 0 for NULL. */
LineHash test_name_key (const char *test);
