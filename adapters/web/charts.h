/* Geometry for the charts, which the templates draw as SVG. Every position and size is a percentage of the
 * plot, so that a chart fits any width while its text keeps its size. */
#pragma once

#include "bot/util/json.h"

/* From assessment_series_to_json (), or NULL for an empty one:
 * { bars: [{x, y, width, height, slot_x, slot_width, runs, matched, rate, payload,
 *            last_payload, time, has_fix, is_day}],
 *   onset: {x, width, late} or null, fix: {x, payload, late} or null, ticks: some of the bars }
 * In a long series a bar stands for several payloads, up to `last_payload`. A mark is `late` in the right
 * half, where its label has to go on its left. Runs with no payload are grouped under their date: `is_day`.
 */
json_object *chart_of_series (json_object *series);

/* Adds {x, y, width, height} to each of @rows, as bars of their member @key; the largest value of the member
 * @scale_key fills the plot. */
void chart_add_bars (json_object *rows, const char *key, const char *scale_key);

/* Adds `placed` to each of @lines: whether its `time` lies within @run. Those that do get {offset, x}. */
void chart_add_timeline (json_object *lines, json_object *run);

/* From [{date, runs, failed, flaked}]: {run_bars, failure_bars, flake_bars, first, last}. The first three are
 * the days again as bars, with the flaked runs reaching above the failed ones. The others are dates. */
json_object *chart_of_days (json_object *days);
