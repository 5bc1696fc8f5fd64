/* Who is exposed to a fault: which updates, and how much of a site's fleet. Pure functions. */
#pragma once

#include "bot/config/impact.h"
#include "bot/measure/measurements.h"

/* Whether a job with @variants, or a run that started @from a version, upgrades. @from may be NULL. */
gboolean is_upgrade (json_object *variants, const char *from);

/* The runs of the rate, by what they started from. A release's nightly payloads count as one start.
 *
 * { installs: COUNT, upgrades: COUNT,        upgrades out of scope are in neither
 *   other_upgrades: COUNT,                   those, on the same payloads
 *   from_releases: [name],                   of the upgrades in scope
 *   paths: [COUNT + {from, exact, too_few}] }   by version; too_few: no match, and too few runs to judge */
json_object *exposure_updates (const Tallies *tallies, const Measurements *measurements, const char *release);

/* {share, rate, low, high, variants: [name], unweighted: [name]}: the share of the fleet in scope, and that
 * times the rate. It assumes that variants are independent. NULL when the site gives no share that applies.
 */
json_object *exposure_fleet (const ImpactConfig *config, const Measurements *measurements);
