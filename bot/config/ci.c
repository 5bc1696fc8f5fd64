#include "bot/config/ci.h"

#include "bot/util/error.h"
#include "bot/util/glob.h"

static const Setting settings[] = {
  { SETTING (CiConfig, name, SETTING_TEXT), .required = TRUE },
  { SETTING (CiConfig, type, SETTING_CHOICE), CHOICES ("prow", "jenkins"), .required = TRUE },
  { SETTING (CiConfig, url, SETTING_LOCATION), .required = TRUE },
  { SETTING (CiConfig, web_url, SETTING_URL) },
  { SETTING (CiConfig, jobs, SETTING_TEXTS), .fallback = "['*']" },
  { SETTING (CiConfig, exclude, SETTING_TEXTS) },
  { SETTING (CiConfig, job_prefix, SETTING_TEXT), .fallback = "''" },
  { SETTING (CiConfig, backfill, SETTING_DURATION), .fallback = "30d" },
  { SETTING (CiConfig, timeout, SETTING_DURATION), .fallback = "48h" },
  { SETTING (CiConfig, poll_interval, SETTING_DURATION), .fallback = "5m" },
  { SETTING (CiConfig, token_file, SETTING_PATH) },
  { SETTING (CiConfig, token_env, SETTING_TEXT) },
  { SETTING (CiConfig, endpoint, SETTING_URL), .fallback = "https://storage.googleapis.com" },
  { SETTING (CiConfig, presubmits, SETTING_BOOL), .fallback = "true" },
  { SETTING (CiConfig, user, SETTING_TEXT) },
  { SETTING (CiConfig, parameters, SETTING_MAP) },
  { SETTING (CiConfig, repository, SETTING_TEXT) },
  { 0 },
};

static gboolean
check_jenkins (const CiConfig *ci, gboolean is_http, GError **error)
{
  if (!is_http)
    return fail (error, "the url of a Jenkins source must start with http:// or https://");
  if ((ci->user != NULL) != (ci->token_file != NULL || ci->token_env != NULL))
    return fail (error, "a Jenkins login needs both `user` and `token_file` or `token_env`");

  json_object_object_foreach (ci->parameters, parameter, variant)
    if (!json_object_is_type (variant, json_type_string))
      return fail (error, "`parameters` maps a parameter to a variant's name, as in {%s: platform}",
                   parameter);
  return TRUE;
}

static gboolean
check (gconstpointer values, GError **error)
{
  const CiConfig *ci = values;
  const char *scheme = g_uri_peek_scheme (ci->url);
  gboolean is_http = g_strcmp0 (scheme, "http") == 0 || g_strcmp0 (scheme, "https") == 0;
  if (ci->backfill <= 0 || ci->timeout <= 0)
    return fail (error, "`backfill` and `timeout` must be longer than 0");
  if (ci->jobs[0] == NULL)
    return fail (error, "`jobs` is empty; write [\"*\"] for every job");
  if (ci->type == CI_JENKINS)
    return check_jenkins (ci, is_http, error);
  if (scheme != NULL && !is_http && !g_str_equal (scheme, "gs"))
    return fail (error, "cannot read %s:// addresses; use gs://BUCKET, https://HOST/BUCKET or a folder",
                 scheme);
  return TRUE;
}

const Section ci_section = { settings, sizeof (CiConfig), check };

gboolean
ci_config_wants_job (const CiConfig *ci, const char *job)
{
  return glob_find (ci->jobs, job) >= 0 && glob_find (ci->exclude, job) < 0;
}
