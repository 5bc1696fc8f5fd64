/* People's rules, compiled and applied to one run at a time. A RuleSet belongs to one thread. */
#pragma once

#include "bot/model/rule.h"
#include "bot/ports/store_text.h"

typedef struct RuleSet RuleSet;

typedef enum
{
  /* Each rule reads the runs that it has not seen: those that failed, and for a gap rule those that passed.
   */
  RULES_FOR_LINKING,
  /* Each rule reads every run within its limits. */
  RULES_FOR_TESTING,
} RulesPurpose;

typedef struct
{
  Rule *rule; /* borrowed from the set */
  RunId run;
  char *problem; /* if set, this is no hit: a regular expression ran away, and the members below are empty */
  char *file;
  gint64 line;
  gint64 time;
  char *text; /* the line that matched the first pattern; for a gap rule, the one that ends the longest gap */
  gint64 gap; /* that gap in seconds, or 0 */
} RuleHit;

void rule_hit_free (RuleHit *hit);

/* Keeps a reference to @rules, an array of Rule. An invalid one gives ERROR_USAGE. */
RuleSet *rules_compile (GPtrArray *rules, RulesPurpose purpose, GError **error);

void rules_free (RuleSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RuleSet, rules_free)

/* Makes rules_apply () skip the text that the index rules out. It pays for few rules and many runs. */
gboolean rules_use_index (RuleSet *set, Store *store, GError **error);

/* An array of RuleHit, with one for each rule that the stored text of @run meets. */
GPtrArray *rules_apply (RuleSet *set, Store *store, const Run *run, GError **error);

/* How many bytes of fixed text the patterns of the rule at @index require at the least. */
gsize rules_fixed_length (const RuleSet *set, guint index);
