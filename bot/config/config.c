#include "bot/config/config.h"

#include "bot/util/error.h"

static const Setting settings[] = {
  { SETTING (Config, state_dir, SETTING_PATH), .fallback = "state" },
  { SETTING (Config, templates_dir, SETTING_PATH) },
  { SETTING (Config, mode, SETTING_CHOICE), CHOICES ("dry-run", "live") },
  { SETTING (Config, retention, SETTING_DURATION), .fallback = "90d" },
  { SETTING (Config, stale_after, SETTING_DURATION), .fallback = "6h" },
  { SETTING (Config, ci, SETTING_LIST), .section = &ci_section },
  { SETTING (Config, logs, SETTING_SECTION), .section = &logs_section },
  { SETTING (Config, variants, SETTING_LIST), .section = &variant_section,
    .fallback = "@defaults/variants.yaml" },
  { SETTING (Config, payloads, SETTING_LIST), .section = &payloads_section },
  { SETTING (Config, git, SETTING_LIST), .section = &git_section },
  { SETTING (Config, components, SETTING_LIST), .section = &component_section },
  { .key = "bugzilla",
    .type = SETTING_SECTION,
    .offset = offsetof (Config, tracker),
    .section = &tracker_section },
  { SETTING (Config, matching, SETTING_SECTION), .section = &matching_section },
  { SETTING (Config, suspects, SETTING_SECTION), .section = &suspects_section },
  { SETTING (Config, impact, SETTING_SECTION), .section = &impact_section },
  { SETTING (Config, policy, SETTING_SECTION), .section = &policy_section },
  { SETTING (Config, actions, SETTING_SECTION), .section = &actions_section },
  { SETTING (Config, network, SETTING_SECTION), .section = &network_section },
  { SETTING (Config, http, SETTING_SECTION), .section = &http_section },
  { SETTING (Config, chat, SETTING_LIST), .section = &chat_section },
  { SETTING (Config, service, SETTING_SECTION), .section = &service_section },
  { SETTING (Config, report, SETTING_SECTION), .section = &report_section },
  { 0 },
};

static gboolean
has_webhook (const Config *config, const char *name)
{
  for (guint i = 0; i < config->chat->len; i++)
    if (g_str_equal (((const ChatConfig *)config->chat->pdata[i])->name, name))
      return chat_has_webhook (config->chat->pdata[i]);
  return FALSE;
}

static gboolean
config_check (gconstpointer values, GError **error)
{
  const Config *config = values;
  for (char **name = config->report.chat; *name != NULL; name++)
    if (!has_webhook (config, *name))
      return fail (error, "report.chat names '%s', and `chat` has no entry of that name with a webhook",
                   *name);
  return TRUE;
}

const Section config_section = { settings, sizeof (Config), config_check };
