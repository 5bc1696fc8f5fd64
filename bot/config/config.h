/* A site's configuration. It never changes once read; a reload makes a new one. */
#pragma once

#include "bot/config/actions.h"
#include "bot/config/chat.h"
#include "bot/config/ci.h"
#include "bot/config/components.h"
#include "bot/config/git.h"
#include "bot/config/http.h"
#include "bot/config/impact.h"
#include "bot/config/logs.h"
#include "bot/config/matching.h"
#include "bot/config/network.h"
#include "bot/config/payloads.h"
#include "bot/config/policy.h"
#include "bot/config/report.h"
#include "bot/config/service.h"
#include "bot/config/suspects.h"
#include "bot/config/tracker.h"
#include "bot/config/variants.h"

typedef enum
{
  MODE_DRY_RUN,
  MODE_LIVE,
} Mode;

typedef struct
{
  const char *path;   /* of the file, absolute */
  const char *digest; /* of its text */
  const char *state_dir;
  const char *templates_dir; /* the site's own templates, or NULL */
  Mode mode;
  gint64 retention;
  gint64 stale_after; /* a source with no success for this long is stale */

  GPtrArray *ci; /* of CiConfig */
  LogsConfig logs;
  GPtrArray *variants;   /* of VariantConfig */
  GPtrArray *payloads;   /* of PayloadsConfig */
  GPtrArray *git;        /* of GitConfig */
  GPtrArray *components; /* of ComponentConfig */
  TrackerConfig tracker; /* the key is `bugzilla` */
  MatchingConfig matching;
  SuspectsConfig suspects;
  ImpactConfig impact;
  PolicyConfig policy;
  ActionsConfig actions;
  NetworkConfig network;
  HttpConfig http;
  GPtrArray *chat; /* of ChatConfig */
  ServiceConfig service;
  ReportConfig report;

  GArray *owned; /* private: what the last config_unref () frees */
} Config;

extern const Section config_section;

/* Reads and checks a file. An error names the file, the line, the key and the fix. */
Config *config_load (const char *path, GError **error);

/* The same from text in memory. @path names it in errors and anchors its relative paths. */
Config *config_parse (const char *text, gsize length, const char *path, GError **error);

Config *config_ref (const Config *config);
void config_unref (Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Config, config_unref)
