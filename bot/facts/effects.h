/* Reads a subject's latest runs for the effects of its fault. */
#pragma once

#include "bot/facts/assessment.h"

/* { tests: [{name, own, with: COUNT, without: COUNT}],   in the runs that matched, and in the others
 *   sampled, passed, upgrades, hung, completed, unclear,   of the latest matched runs; see
 * bot/impact/effects.h operators: [{name, state, runs}], disruptions: [{test, runs, median_seconds,
 * max_seconds}], duration: {seconds, passing_seconds, extra_seconds, differs} or null }   means of all
 * matched runs */
json_object *effects_measure (Bot *bot, const Assessment *assessment, GError **error);
