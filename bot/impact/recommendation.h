/* Whether to declare a risk on updates. It is advice: only people decide. */
#pragma once

#include "bot/config/impact.h"
#include "bot/measure/measurements.h"

/* The jobs with the same variants. A job with none is a kind of its own. */
typedef struct
{
  GPtrArray *jobs; /* their names, borrowed from the tallies, with a NULL at the end */
  Count count;     /* without inconclusive runs */
} ClusterKind;

typedef struct
{
  Count rate;               /* in scope; of upgrades alone where it struck any */
  gboolean omits_installs;  /* so that @rate is not that of the measurements */
  gboolean upgrades_spared; /* only installs fail, and enough upgrades of such clusters ran to show it */
  Count spared_upgrades;
  GArray *unsettled; /* ClusterKind: it was seen there and is not shown to be rare; the highest rate first */
} Risk;

Risk risk_measure (const ImpactConfig *config, const Tallies *tallies, const Measurements *measurements);
void risk_clear (Risk *risk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Risk, risk_clear)

typedef struct
{
  const char *verdict; /* declare-risk, do-not-declare or need-more-runs */
  const char *reason;
} Recommendation;

Recommendation recommendation_make (const ImpactConfig *config, const Risk *risk, Regression regression);
