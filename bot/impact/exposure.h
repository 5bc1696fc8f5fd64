/* Who is exposed to a fault: which updates, and how much of a site's fleet. */
#pragma once

#include "bot/config/impact.h"
#include "bot/measure/measurements.h"

/* The upgrades that start from one version. A release's nightly payloads count as one start. */
typedef struct
{
  char *from;
  Count count;
  gboolean exact;   /* @from is a final version, and not a release's builds */
  gboolean too_few; /* no match, and too few runs to judge */
} UpdatePath;

/* The runs of the rate, by what they started from. */
typedef struct
{
  Count installs;
  Count upgrades;
  Count other_upgrades; /* out of scope, on the same payloads */
  GStrv from_releases;  /* of the upgrades in scope */
  GArray *paths;        /* UpdatePath, by version */
} Updates;

Updates exposure_updates (const Tallies *tallies, const Measurements *measurements, const char *release);
void updates_clear (Updates *updates);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Updates, updates_clear)

gboolean cell_is_upgrade (const Tallies *tallies, const Cell *cell);

/* The share of the fleet that has one of @term's values; negative unless the site gives a share for each. */
double exposure_term_share (const ImpactConfig *config, const ScopeTerm *term);

/* The share of the fleet in @scope, assuming that variants are independent; negative when the site gives no
 * share that applies. */
double exposure_fleet_share (const ImpactConfig *config, const Scope *scope);
