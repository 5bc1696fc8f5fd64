/* The inside of a RuleSet, which rules.c builds and rules_apply.c uses. */
#pragma once

#include "bot/match/rules/rules.h"
#include "bot/search/scanner.h"

/* A rule's part of the set's patterns: the required ones from @first, then exclusions up to @end. */
typedef struct
{
  guint first;
  guint first_exclusion;
  guint end;
} PatternRange;

struct RuleSet
{
  RulesPurpose purpose;
  GPtrArray *rules;
  PatternRange *ranges; /* one for each rule */
  GPtrArray *patterns;
  GArray *owners; /* for each pattern, the guint index of its rule */
  Scanner *scanner;
  TextSelection *selection; /* NULL when every chunk is read */
};
