/* The `bugzilla` section. */
#pragma once

#include "bot/config/setting.h"

typedef enum
{
  AUTH_QUERY,
  AUTH_HEADER,
  AUTH_BEARER,
} TrackerAuth;

/* The site's keywords for the stages of an upgrade blocker. */
typedef struct
{
  const char *upgrades, *blocker, *requested, *proposed, *blocked;
} KeywordsConfig;

typedef struct
{
  const char *url;  /* NULL: regbot works on imported bugs and sends nothing */
  const char *user; /* the bot's login */
  const char *api_key_file, *api_key_env;
  TrackerAuth auth;
  GStrv products;
  gint64 poll_interval;        /* between the service's syncs */
  gint64 backfill;             /* the first sync reads open bugs, and those that changed within this time */
  gint64 recheck;              /* known bugs that each pass checks for having disappeared */
  const char *reopen_status;   /* NULL: chosen from the workflow */
  json_object *new_bug_fields; /* more members for a new bug, in Bugzilla's names */
  KeywordsConfig keywords;
} TrackerConfig;

extern const Section tracker_section;
