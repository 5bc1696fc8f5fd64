/* How the scanner finds candidate lines: each pattern is put in the cheapest of three groups. */
#pragma once

#include "bot/search/pattern.h"

#include <hs.h>

/* The GArrays hold guint indexes of patterns. */
typedef struct
{
  /* Patterns with a long enough literal. A match's id is an index into @by_literal, an array of GArrays. */
  hs_database_t *literals;
  GPtrArray *by_literal;

  /* Patterns with an outline. Any match makes its line a candidate for all of @outlined. */
  hs_database_t *outlines;
  GArray *outlined;

  /* The rest, which are tried on every line. */
  GArray *unfiltered;

  hs_scratch_t *scratch;
} Prefilter;

Prefilter *prefilter_new (GPtrArray *patterns, GError **error);
void prefilter_free (Prefilter *prefilter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Prefilter, prefilter_free)
