#include "bot/config/network.h"

#include "bot/util/error.h"

#define MAX_PARALLEL 256

static const Setting settings[] = {
  { SETTING (NetworkConfig, proxy, SETTING_TEXT) },
  { SETTING (NetworkConfig, no_proxy, SETTING_TEXT) },
  { SETTING (NetworkConfig, ca_file, SETTING_PATH) },
  { SETTING (NetworkConfig, timeout, SETTING_DURATION), .fallback = "2m" },
  { SETTING (NetworkConfig, attempts, SETTING_COUNT), .fallback = "4" },
  { SETTING (NetworkConfig, parallel, SETTING_COUNT), .fallback = "16" },
  { 0 },
};

static gboolean
check (gconstpointer values, GError **error)
{
  const NetworkConfig *network = values;
  if (network->timeout < 1 || network->attempts < 1)
    return fail (error, "timeout must be at least 1s, and attempts at least 1");
  if (network->parallel < 1 || network->parallel > MAX_PARALLEL)
    return fail (error, "parallel must be from 1 to %d", MAX_PARALLEL);
  return TRUE;
}

const Section network_section = { settings, sizeof (NetworkConfig), check };
