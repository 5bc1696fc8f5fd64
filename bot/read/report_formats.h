/* The reports that are not XML, for report.c. Each reader takes the whole text, and may change it. After an
 * error it has still given the cases that it could. */
#pragma once

#include "bot/model/test_case.h"

gboolean tap_read (char *text, TestCaseFunc func, gpointer data, GError **error);
gboolean ctrf_read (char *text, TestCaseFunc func, gpointer data, GError **error);
gboolean cucumber_read (char *text, TestCaseFunc func, gpointer data, GError **error);
gboolean go_events_read (char *text, TestCaseFunc func, gpointer data, GError **error);
