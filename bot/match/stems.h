/* What a text is about, more loosely than its words say it: the first letters of each part of each word, so
 * that "resolve_pattern", "PatternResolver" and "resolving patterns" agree. */
#pragma once

#include "bot/match/term_index.h"

typedef struct
{
  Term term; /* never that of a word */
  float value;
} Stem;

/* Appends a Stem to @stems for each part of @words, which are those of @masked. Each starts at @weight.
 * Grammar words and stock phrases have none. */
void stems_add (GArray *stems, const char *masked, GArray *words, double weight);

/* Leaves each stem once, valued by its best weight and its rarity in @index, ready for stems_cosine (). */
void stems_finish (GArray *stems, const TermIndex *index);

/* From 0 to 1. */
double stems_cosine (const GArray *a, const GArray *b);
