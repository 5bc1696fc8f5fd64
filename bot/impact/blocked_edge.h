/* A draft of the file that declares a risk in cincinnati-graph-data. A pure function. */
#pragma once

#include "bot/config/impact.h"

/* Each may be NULL. */
typedef struct
{
  const char *to;            /* instead of the last affected release */
  const char *url;           /* instead of the bug's */
  const char *fixed_in;      /* the first final version with the fix */
  const GPtrArray *payloads; /* of Payload, among which that release is looked for */
} EdgeOptions;

/* {file, to, from, url, name, message, fixed_in, promql, unmatched_variants: [name]} from impact_facts(), and
 * under `yaml` the texts as YAML scalars. `to` is null when only nightlies are known to be affected, `url`
 * without an https one, and `promql` for every cluster. */
json_object *blocked_edge_draft (const ImpactConfig *config, json_object *facts, EdgeOptions options,
                                 const char *message, GError **error);
