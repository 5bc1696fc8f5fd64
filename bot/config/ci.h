/* The `ci` section: a list of the places that runs come from. docs/ci-sources.md explains each key. */
#pragma once

#include "bot/config/setting.h"

typedef enum
{
  CI_PROW,
  CI_JENKINS,
} CiType;

typedef struct
{
  const char *name;
  CiType type;
  const char *url; /* gs://, http(s):// or a folder */
  const char *web_url;
  GStrv jobs; /* globs, like the next */
  GStrv exclude;
  const char *job_prefix;
  gint64 backfill;
  gint64 timeout; /* the longest that a run can take */
  gint64 poll_interval;
  const char *token_file;
  const char *token_env;

  /* Prow */
  const char *endpoint;
  gboolean presubmits;

  /* Jenkins */
  const char *user;
  json_object *parameters; /* build parameter -> variant */
  const char *repository;  /* a glob that picks the tested checkout */
} CiConfig;

extern const Section ci_section;

/* Whether `jobs` and `exclude` select @job, named as the source names it. */
gboolean ci_config_wants_job (const CiConfig *ci, const char *job);
