#include "bot/config/git.h"

#include "bot/util/error.h"

gboolean
git_entry_fetches (const GitConfig *entry)
{
  return entry->mirror == NULL || entry->fetch;
}

static gboolean
check (gconstpointer values, GError **error)
{
  const GitConfig *entry = values;
  if (!git_entry_fetches (entry))
    return (entry->remote == NULL && entry->token_file == NULL && entry->token_env == NULL)
           || fail (error, "`remote` and a token are for fetching; add `fetch: true`, or leave out `mirror`");

  const char *remote = entry->remote != NULL ? entry->remote : entry->prefix;
  const char *scheme = g_path_is_absolute (remote) ? "file" : g_uri_peek_scheme (remote);
  if (scheme == NULL || !g_strv_contains ((const char *const[]){ "https", "http", "file", NULL }, scheme))
    return fail (error, "regbot fetches over https or http, or from a folder; give `remote` such an address");
  return entry->timeout > 0 || fail (error, "`timeout` must be more than 0");
}

static const Setting settings[] = {
  { SETTING (GitConfig, prefix, SETTING_LOCATION), .required = TRUE },
  { SETTING (GitConfig, mirror, SETTING_PATH) },
  { SETTING (GitConfig, fetch, SETTING_BOOL) },
  { SETTING (GitConfig, remote, SETTING_LOCATION) },
  { SETTING (GitConfig, user, SETTING_TEXT), .fallback = "x-access-token" },
  { SETTING (GitConfig, token_file, SETTING_PATH) },
  { SETTING (GitConfig, token_env, SETTING_TEXT) },
  { SETTING (GitConfig, timeout, SETTING_DURATION), .fallback = "15m" },
  { SETTING (GitConfig, retry_after, SETTING_DURATION), .fallback = "15m" },
  { SETTING (GitConfig, disk_budget, SETTING_SIZE), .fallback = "20GiB" },
  { 0 },
};

const Section git_section = { settings, sizeof (GitConfig), check };
