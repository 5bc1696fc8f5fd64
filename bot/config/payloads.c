#include "bot/config/payloads.h"

#include "bot/util/error.h"

gboolean
payloads_config_is_folder (const PayloadsConfig *source)
{
  return g_path_is_absolute (source->url);
}

static gboolean
check (gconstpointer values, GError **error)
{
  const PayloadsConfig *source = values;
  if (payloads_config_is_folder (source))
    return source->streams[0] == NULL
           || fail (error, "`streams` is for a release controller, and %s is a folder", source->url);

  const char *scheme = g_uri_peek_scheme (source->url);
  if (g_strcmp0 (scheme, "http") != 0 && g_strcmp0 (scheme, "https") != 0)
    return fail (error, "`url` must be a folder, or start with http:// or https://");
  if (source->streams[0] == NULL)
    return fail (error, "a release controller needs `streams`, such as [4.6.0-0.nightly]");
  return source->max_tags > 0 || fail (error, "`max_tags` must be 1 or more");
}

static const Setting settings[] = {
  { SETTING (PayloadsConfig, name, SETTING_TEXT), .required = TRUE },
  { SETTING (PayloadsConfig, url, SETTING_LOCATION), .required = TRUE },
  { SETTING (PayloadsConfig, streams, SETTING_TEXTS) },
  { SETTING (PayloadsConfig, max_tags, SETTING_COUNT), .fallback = "100" },
  { SETTING (PayloadsConfig, poll_interval, SETTING_DURATION), .fallback = "10m" },
  { SETTING (PayloadsConfig, token_file, SETTING_PATH) },
  { SETTING (PayloadsConfig, token_env, SETTING_TEXT) },
  { 0 },
};

const Section payloads_section = { settings, sizeof (PayloadsConfig), check };
