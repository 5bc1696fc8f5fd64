/* What kind of project the stored runs come from. */
#pragma once

#include "bot/ports/store.h"

typedef struct
{
  gboolean has_payloads; /* runs test builds of a whole product, and not only commits */
  gboolean has_upgrades;
} ProjectTraits;

/* Its cost follows the number of jobs, and not of runs. */
gboolean store_project_traits (Store *store, ProjectTraits *out_traits, GError **error);
