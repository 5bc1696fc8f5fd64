/* The CI search links in bugs, run against a failure's text as ci-search would: line by line, in smart case.
 */
#pragma once

#include "bot/match/matcher.h"

typedef struct SearchLinks SearchLinks;

typedef struct
{
  guint family;
  const Signature *search;
  char *line; /* the first that matched */
  guint line_number;
  gboolean is_telling; /* neither a stock phrase nor a test's name, and it covers the query's job */
} SearchHit;

/* @families (Family) must outlive the result. A link whose regex is not valid is passed over. */
SearchLinks *search_links_new (GPtrArray *families, GError **error);
void search_links_free (SearchLinks *links);

/* An array of SearchHit. Lines for which @is_routine, if given, holds are passed over. */
GArray *search_links_find (SearchLinks *links, const MatchQuery *query, RoutineCheck is_routine,
                           gpointer data);

/* Why @search can link nothing: "invalid" or "generic". Otherwise NULL. */
const char *search_link_weakness (const Signature *search);
