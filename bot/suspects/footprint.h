/* One change, indexed by the failures' words and phrases. clues.c weighs what it holds. */
#pragma once

#include "bot/suspects/clues.h"

#define MAX_NAME_WORDS 8

typedef struct
{
  guint16 file; /* index + 1 of the first file whose diff has the phrase; 0 for none */
  gboolean added : 1;
  gboolean removed : 1;
} Phrase;

typedef struct
{
  /* By term id, the ClueKind of the first of name, title, path and diff to have it, so that it counts once;
   * or 0. */
  guint8 *terms;
  Phrase *phrases; /* by triple id */
  double bulk[CLUE_COUNT];
  GArray *names;   /* ProjectName */
  GArray *edited;  /* CodeName */
  GArray *removed; /* CodeName */
  Clue variant;
  guint rewritten_lines;
  gboolean only_adds;
  gboolean harmless;
  gboolean for_spared;
} Footprint;

/* A repository's or image's name, without its affixes. */
typedef struct
{
  guint terms[MAX_NAME_WORDS];
  guint length;
} ProjectName;

/* Fills a zeroed @footprint. @affixes are the stems of SuspectsConfig.name_affixes. */
void footprint_init (Footprint *footprint, const FailureTexts *failures, GHashTable *affixes,
                     const Candidate *candidate);
void footprint_clear (Footprint *footprint);

/* The changed file that @failure names most surely. */
Clue stack_clue (const FailureTexts *failures, const Candidate *candidate, const FailureText *failure);
