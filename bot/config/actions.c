#include "bot/config/actions.h"

static const Setting caps_settings[] = {
  { SETTING (CapsConfig, per_bug, SETTING_COUNT), .fallback = "2" },
  { SETTING (CapsConfig, per_pass, SETTING_COUNT), .fallback = "15" },
  { SETTING (CapsConfig, per_day, SETTING_COUNT), .fallback = "60" },
  { 0 },
};

static const Section caps_section = { caps_settings, sizeof (CapsConfig) };

static const Setting flood_settings[] = {
  { SETTING (FloodConfig, minimum, SETTING_COUNT), .fallback = "25" },
  { SETTING (FloodConfig, factor, SETTING_REAL), .fallback = "3" },
  { 0 },
};

static const Section flood_section = { flood_settings, sizeof (FloodConfig) };

static const char *const AUTONOMIES[] = { "off", "propose", "auto", NULL };

#define KIND(name, kind, autonomy_by_default)                                                                \
  .key = (name), .type = SETTING_CHOICE, .offset = offsetof (ActionsConfig, autonomy[kind]),                 \
  .choices = AUTONOMIES, .fallback = (autonomy_by_default)

static const Setting settings[] = {
  { KIND ("comment", ACTION_COMMENT, "auto") },
  { KIND ("impact", ACTION_IMPACT, "auto") },
  { KIND ("reassign", ACTION_REASSIGN, "auto") },
  { KIND ("duplicate", ACTION_DUPLICATE, "propose") },
  { KIND ("reopen", ACTION_REOPEN, "propose") },
  { KIND ("verified", ACTION_VERIFIED, "auto") },
  { KIND ("not-fixed", ACTION_NOT_FIXED, "auto") },
  { KIND ("file", ACTION_FILE, "propose") },
  { KIND ("keywords", ACTION_KEYWORDS, "auto") },
  { KIND ("keyword-removal", ACTION_KEYWORD_REMOVAL, "propose") },
  { KIND ("needinfo", ACTION_NEEDINFO, "auto") },
  { KIND ("report", ACTION_REPORT, "auto") },
  { SETTING (ActionsConfig, caps, SETTING_SECTION), .section = &caps_section },
  { SETTING (ActionsConfig, flood, SETTING_SECTION), .section = &flood_section },
  { SETTING (ActionsConfig, settle, SETTING_DURATION), .fallback = "10m" },
  { 0 },
};

const Section actions_section = { settings, sizeof (ActionsConfig) };
