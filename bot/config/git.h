/* One entry of `git`: where the repositories whose URLs start with a prefix are read. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *prefix;
  const char *mirror; /* a folder of clones; NULL for regbot's own, under state_dir */
  gboolean fetch;     /* also fetch into @mirror, which is otherwise only read */
  const char *remote; /* fetch from here in place of @prefix; or NULL */
  const char *user;
  const char *token_file;
  const char *token_env;
  gint64 timeout;     /* for one fetch */
  gint64 retry_after; /* a fetch that failed */
  gint64 disk_budget; /* for the folder */
} GitConfig;

extern const Section git_section;

gboolean git_entry_fetches (const GitConfig *entry);
