#include "bot/config/tracker.h"

#include "bot/util/error.h"

static const Setting keyword_settings[] = {
  { SETTING (KeywordsConfig, upgrades, SETTING_TEXT), .fallback = "@defaults/keywords.yaml#upgrades" },
  { SETTING (KeywordsConfig, blocker, SETTING_TEXT), .fallback = "@defaults/keywords.yaml#blocker" },
  { SETTING (KeywordsConfig, requested, SETTING_TEXT), .fallback = "@defaults/keywords.yaml#requested" },
  { SETTING (KeywordsConfig, proposed, SETTING_TEXT), .fallback = "@defaults/keywords.yaml#proposed" },
  { SETTING (KeywordsConfig, blocked, SETTING_TEXT), .fallback = "@defaults/keywords.yaml#blocked" },
  { 0 },
};

static const Section keywords_section = { keyword_settings, sizeof (KeywordsConfig) };

static const Setting settings[] = {
  { SETTING (TrackerConfig, url, SETTING_URL) },
  { SETTING (TrackerConfig, user, SETTING_TEXT) },
  { SETTING (TrackerConfig, api_key_file, SETTING_PATH) },
  { SETTING (TrackerConfig, api_key_env, SETTING_TEXT) },
  { SETTING (TrackerConfig, auth, SETTING_CHOICE), CHOICES ("query", "header", "bearer"),
    .fallback = "query" },
  { SETTING (TrackerConfig, products, SETTING_TEXTS) },
  { SETTING (TrackerConfig, poll_interval, SETTING_DURATION), .fallback = "2m" },
  { SETTING (TrackerConfig, backfill, SETTING_DURATION), .fallback = "180d" },
  { SETTING (TrackerConfig, recheck, SETTING_COUNT), .fallback = "500" },
  { SETTING (TrackerConfig, reopen_status, SETTING_TEXT) },
  { SETTING (TrackerConfig, new_bug_fields, SETTING_MAP) },
  { SETTING (TrackerConfig, keywords, SETTING_SECTION), .section = &keywords_section },
  { 0 },
};

static gboolean
check (gconstpointer values, GError **error)
{
  const TrackerConfig *tracker = values;
  if (tracker->url == NULL)
    return TRUE;
  if (g_str_has_suffix (tracker->url, "/rest") || g_str_has_suffix (tracker->url, ".cgi")
      || strpbrk (tracker->url, "?#") != NULL)
    return fail (error, "url must be the site's own address, such as https://bugzilla.example.com");
  if (tracker->products[0] == NULL)
    return fail (error, "products is missing: list the products whose bugs regbot should read");
  if (tracker->user == NULL && (tracker->api_key_file != NULL || tracker->api_key_env != NULL))
    return fail (error, "user is missing: give the login that owns the API key");
  return TRUE;
}

const Section tracker_section = { settings, sizeof (TrackerConfig), check };
