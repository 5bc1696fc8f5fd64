/* A rule that a person wrote to link runs to a bug. */
#pragma once

#include "bot/model/run.h"
#include "bot/model/subject.h"

/* A rule that ran away on this many runs is no longer applied. */
#define RULE_MAX_RUNAWAYS 3

typedef gint64 RuleId;

typedef struct
{
  RuleId id; /* never reused */
  BugId bug;
  GStrv patterns;   /* each must match a line of the run */
  GStrv exclusions; /* none may match a line of the run */
  gboolean regex;   /* otherwise both are literal */
  gboolean ignore_case;
  char *job;      /* a name or a glob, or NULL */
  GStrv variants; /* KEY=VALUE; the values of one key are alternatives */
  char *file;     /* a glob for the files to read, or NULL */
  gint64 gap;     /* if not 0, more seconds than this must lie between two lines that match patterns[0] */
  gboolean forced;
  char *author;
  gint64 created;
  gint64 runaways;       /* runs on which one of its regular expressions was stopped */
  RunId applied_through; /* it has seen the runs with ids up to this */
} Rule;

/* Reads what rule_terms_to_json () writes; any member may be missing. */
Rule *rule_from_json (json_object *terms);
void rule_free (Rule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rule, rule_free)

/* What the rule says: {bug, patterns, unless, regex, ignore_case, job, variant, file, gap}. */
json_object *rule_terms_to_json (const Rule *rule);

/* The terms, with {id, forced, author, created, suspended}. */
json_object *rule_to_json (const Rule *rule);

gboolean rule_is_suspended (const Rule *rule);

/* Whether its limits by job, variant and file let these in. */
gboolean rule_covers_job (const Rule *rule, const char *job);
gboolean rule_covers_run (const Rule *rule, const Run *run);
gboolean rule_covers_file (const Rule *rule, const char *file);

/* Whether a gap rule among @rules (Rule) covers @job, so that the logs of its passing runs must be stored
 * too. */
gboolean rules_want_passing_logs (const GPtrArray *rules, const char *job);
