/* What a fault does to the runs that it strikes. */
#pragma once

#include "bot/facts/assessment.h"

/* A run can suffer from several faults, so only tests that fail along with this one are read.
 *
 * { tests: [{name, own, with: COUNT, without: COUNT}],   in the runs that matched, and in the others
 *   sampled,     the latest matched runs, of which the counts below are
 *   passed,      the run passed all the same
 *   upgrades,
 *   hung,        of the upgrades: still stuck at the time-out
 *   completed,   no test reported it stuck
 *   unclear,     stuck in an unrelated test, or with no complete report
 *   operators: [{name, state, runs}],
 *   disruptions: [{test, runs, median_seconds, max_seconds}],
 *   duration: {seconds, passing_seconds, extra_seconds, differs} or null }   means of all matched runs */
json_object *effects_measure (Bot *bot, const Assessment *assessment, GError **error);
