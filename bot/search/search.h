/* One pattern against the stored runs and bugs. docs/search-and-rules.md describes the result. */
#pragma once

#include "bot/ports/store_runs.h"
#include "bot/ports/store_text.h"
#include "bot/search/deadline.h"
#include "bot/search/scanner.h"

/* The lines that are shown of one run or bug. */
#define SEARCH_MAX_HITS 5

typedef struct
{
  Bot *bot;
  Pattern *pattern;
  Scanner *scanner; /* of that pattern alone */
  int context;
  gsize limit; /* how many runs, and how many bugs, are shown; all are counted */
  Deadline deadline;
} Search;

/* Puts `total`, `jobs`, `matches`, `more_runs` and `skipped_lines` into @result. */
gboolean search_runs (const Search *search, const RunFilter *filter, TextKind kinds, json_object *result,
                      GError **error);

/* Puts `bugs` and `more_bugs` into @result. */
gboolean search_bugs (const Search *search, json_object *result, GError **error);

/* Appends {line, text, match} to the `hits` of @match, a run or bug, and lends it. When there are enough
 * already, it sets `more` and gives NULL. */
json_object *search_add_hit (const Search *search, json_object *match, const ScanHit *hit, gint64 line);
