/* The `impact` section: the form of the statement, its thresholds, and how to read effects from failures. */
#pragma once

#include "bot/config/setting.h"

typedef enum
{
  IMPACT_FOUR_QUESTIONS,
  IMPACT_FIVE_QUESTIONS,
} ImpactForm;

#define IMPACT_FORM_NAMES "four-questions", "five-questions"

/* A state that an operator can be reported in. */
typedef struct
{
  const char *state;
  const char *pattern; /* its first group is the operator */
} OperatorPattern;

typedef struct
{
  ImpactForm form;
  double declare_rate; /* a regression that is surely this frequent is worth declaring */
  gint64 min_runs;     /* nothing is recommended on fewer runs in scope */
  GStrv upgrade_kinds; /* a product that upgrades in one of these ways also does in the others */
  json_object *fleet;  /* {variant: {value: share of clusters}} */
  json_object *promql; /* {variant: {value: a query that gives 1 on such a cluster, and 0 on others}} */

  /* Regular expressions, in any letter case. */
  const char *hung_pattern;
  const char *disruption_pattern; /* its first group is a duration */
  GPtrArray *operator_patterns;   /* of OperatorPattern */
  const char *workaround_pattern;
} ImpactConfig;

extern const Section impact_section;

/* Compiles one of the patterns above. */
GRegex *impact_pattern_compile (const char *pattern, GError **error);

/* The share of the fleet with @value for @variant; negative when it is not given. */
double impact_fleet_share (const ImpactConfig *config, const char *variant, const char *value);

/* The query for clusters with @value for @variant, or NULL. */
const char *impact_promql (const ImpactConfig *config, const char *variant, const char *value);
