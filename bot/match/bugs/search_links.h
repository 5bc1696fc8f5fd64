/* The CI search links in bugs, run against a failure's text as ci-search would: line by line, in smart case.
 */
#pragma once

#include "bot/match/bugs/lineage.h"
#include "bot/model/bug.h"
#include "bot/text/line.h"

typedef struct SearchLinks SearchLinks;

typedef struct
{
  guint family;
  const SearchLink *search;
  char *line; /* the first that matched */
  guint line_number;
  gboolean is_telling; /* no stock phrase, scaffolding or test's name, and it covers the query's job */
} SearchHit;

/* The SearchLinks in @text, which is @comment's. They are blanked there, so that their words are not read. */
GPtrArray *search_links_take (char *text, BugId bug, const BugComment *comment);

/* Those of the bugs that are matched. A link whose regex is not valid is passed over. */
SearchLinks *search_links_load (Bot *bot, const Lineage *lineage, GError **error);
void search_links_free (SearchLinks *links);

/* An array of SearchHit. @lines (Line) are those of @text. @test and @job may be NULL. */
GArray *search_links_find (SearchLinks *links, const char *test, const char *text, GPtrArray *lines,
                           const char *job);

/* Why @search can link nothing: "invalid" or "generic". Otherwise NULL. */
const char *search_link_weakness (const SearchLink *search);
