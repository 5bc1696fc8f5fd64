#include "bot/config/matching.h"

#include "bot/util/error.h"

static const Setting settings[] = {
  { SETTING (MatchingConfig, closed_within, SETTING_DURATION), .fallback = "90d" },
  { SETTING (MatchingConfig, link_confidence, SETTING_FRACTION), .fallback = "0.75" },
  { 0 },
};

static gboolean
check (gconstpointer values, GError **error)
{
  const MatchingConfig *config = values;
  if (config->link_confidence < 0.5)
    return fail (
        error, "link_confidence is %g; below 0.5, links would be made that are more likely wrong than right",
        config->link_confidence);
  return TRUE;
}

const Section matching_section = { settings, sizeof (MatchingConfig), check };
