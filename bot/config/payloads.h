/* One entry of `payloads`: a release controller, or a folder of payload descriptions. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *name;
  const char *url; /* http or https for a release controller, else a folder */
  GStrv streams;   /* of a release controller; globs are allowed */
  gint64 max_tags; /* the highest of each stream that are read */
  gint64 poll_interval;
  const char *token_file;
  const char *token_env;
} PayloadsConfig;

extern const Section payloads_section;

gboolean payloads_config_is_folder (const PayloadsConfig *source);
