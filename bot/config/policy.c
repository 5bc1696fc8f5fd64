#include "bot/config/policy.h"

#include "bot/util/clock.h"
#include "bot/util/error.h"

static const Setting settings[] = {
  { SETTING (PolicyConfig, summary_every, SETTING_DURATION), .fallback = "7d" },
  { SETTING (PolicyConfig, summary_runs, SETTING_COUNT), .fallback = "10" },
  { SETTING (PolicyConfig, quiet_after, SETTING_DURATION), .fallback = "30d" },
  { SETTING (PolicyConfig, file_runs, SETTING_COUNT), .fallback = "5" },
  { SETTING (PolicyConfig, file_after, SETTING_DURATION), .fallback = "24h" },
  { SETTING (PolicyConfig, file_component, SETTING_TEXT) },
  { SETTING (PolicyConfig, unblock_after, SETTING_DURATION), .fallback = "60d" },
  { 0 },
};

static gboolean
policy_check (gconstpointer values, GError **error)
{
  const PolicyConfig *policy = values;
  return policy->summary_every == 0 || policy->summary_every >= WEEK
         || fail (error, "summary_every must be 7d or more, or 0 for no summaries");
}

const Section policy_section = { settings, sizeof (PolicyConfig), policy_check };
