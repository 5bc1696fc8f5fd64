#include "bot/config/logs.h"

static const Setting settings[] = {
  { SETTING (LogsConfig, globs, SETTING_TEXTS), .fallback = "@defaults/log-globs.yaml" },
  { SETTING (LogsConfig, budget, SETTING_SIZE), .fallback = "64MiB" },
  { SETTING (LogsConfig, sample_first, SETTING_COUNT), .fallback = "5" },
  { SETTING (LogsConfig, sample, SETTING_FRACTION), .fallback = "10%" },
  { SETTING (LogsConfig, reports, SETTING_TEXTS), .fallback = "@defaults/report-globs.yaml" },
  { SETTING (LogsConfig, archives, SETTING_TEXTS),
    .fallback = "['*test*', '*result*', '*report*', '*junit*']" },
  { SETTING (LogsConfig, steps, SETTING_TEXTS), .fallback = "@defaults/steps.yaml" },
  { SETTING (LogsConfig, wrappers, SETTING_TEXTS), .fallback = "@defaults/wrappers.yaml" },
  { SETTING (LogsConfig, aggregates, SETTING_TEXTS), .fallback = "@defaults/aggregate-jobs.yaml" },
  { SETTING (LogsConfig, flake_suites, SETTING_TEXTS), .fallback = "@defaults/flakes.yaml#suites" },
  { SETTING (LogsConfig, flake_names, SETTING_TEXTS), .fallback = "@defaults/flakes.yaml#names" },
  { SETTING (LogsConfig, flake_reports, SETTING_TEXTS), .fallback = "@defaults/flakes.yaml#reports" },
  { 0 },
};

const Section logs_section = { settings, sizeof (LogsConfig) };
