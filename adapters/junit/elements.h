/* What JUnit's elements mean. The parser passes them in as it meets them. */
#pragma once

#include "bot/ports/reports.h"

typedef struct Elements Elements;

Elements *elements_new (TestCaseFunc func, gpointer data, ReportTotals *totals);
void elements_free (Elements *elements);

/* Empty if there is none. Ignores letter case and a namespace prefix. */
const char *element_attribute (const char **attributes, const char *name);

/* @attributes holds names and values in turn, and ends in NULL. */
void elements_open (Elements *elements, const char *name, const char **attributes);
void elements_close (Elements *elements, const char *name);
void elements_text (Elements *elements, const char *text, gsize length);

/* Ends an open case after a syntax error. It is kept only if it has failed: a pass cannot be known yet. */
void elements_abandon_case (Elements *elements);

guint elements_open_suites (const Elements *elements);

/* Whether a suite's totals admit a failure, although the report holds no case at all. */
gboolean elements_lack_failures (const Elements *elements);

/* Whether they do, although it has cases and none of them failed. */
gboolean elements_hide_failures (const Elements *elements);
