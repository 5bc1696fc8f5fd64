/* People's rules, compiled and applied to one run at a time. A RuleSet belongs to one thread. */
#pragma once

#include "bot/model/rule.h"
#include "bot/ports/store_text.h"

/* A rule that ran away on this many runs is no longer applied. */
#define RULE_MAX_RUNAWAYS 3

typedef struct RuleSet RuleSet;

typedef struct
{
  RuleId rule;
  BugId bug;
  char *file;
  gint64 line;
  char *text; /* the line that matched the first pattern; for a gap rule, the one that ends the longest gap */
  gint64 gap; /* that gap in seconds, or 0 */
} RuleHit;

/* The stored rules. */
RuleSet *rules_load (Store *store, GError **error);

/* Keeps a reference to @rules, an array of Rules. */
RuleSet *rules_compile (GPtrArray *rules, GError **error);

void rules_free (RuleSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RuleSet, rules_free)

/* Whether a gap rule covers this job, so that the logs of its passing runs must be stored too.
 * This one may be called from any thread. */
gboolean rules_want_passing_logs (const RuleSet *set, const char *job);

/* One RuleHit for each rule that the stored text of @run meets, whatever the run's result. */
GPtrArray *rules_apply (RuleSet *set, Store *store, const Run *run, GError **error);
