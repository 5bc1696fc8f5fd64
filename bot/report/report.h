/* The weekly failure-rate report. docs/report.md lists its fields. */
#pragma once

#include "bot/bot.h"
#include "bot/report/week.h"

/* Its facts. Restricted bugs are left out whoever asks, since a report gets passed on. */
json_object *report_facts (Bot *asker, Week week, GError **error);

/* @format is markdown, html, csv or json; any other is ERROR_USAGE. The caller frees the result. */
char *report_render (Bot *bot, json_object *facts, const char *format, GError **error);
