/* The one decision: does a failure's text belong to a known bug? docs/matching.md has the method.
 *
 * A Matcher works from the stored index, reads only the bugs that contend, and serves one thread at a time.
 */
#pragma once

#include "bot/match/bugs/profile.h"
#include "bot/model/match.h"

typedef struct Matcher Matcher;

typedef struct
{
  const char *test;      /* NULL if it is not known */
  const char *text;      /* one line or many, as printed */
  const char *job;       /* NULL if unknown; a search link may be limited to some jobs */
  const char *release;   /* NULL if unknown; picks among a bug's clones */
  gboolean is_one_fault; /* without this or a test, the text may hold the failures of several tests */
  gboolean is_side_line; /* one line of a log, which need not be why anything failed */
  gboolean lists_faint;  /* also list bugs that are hardly like it. It takes longer and changes no outcome. */
} MatchQuery;

/* A query's text as it was read. */
typedef struct
{
  Line *test;        /* or NULL */
  GPtrArray *lines;  /* Line */
  GPtrArray *faults; /* Fault */
  Profile *profile;  /* once it has been ranked */
} Reading;

/* Over the indexed bugs as of bot->now, restricted ones included. A line for which @filter holds is
 * scaffolding; for a line of a query it is given bug 0. @filter may be NULL. */
Matcher *matcher_open (Bot *bot, BugLineFilter filter, gpointer data, GError **error);
void matcher_free (Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Matcher, matcher_free)

Reading *matcher_read (const Matcher *matcher, const MatchQuery *query);
void reading_free (Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reading, reading_free)

/* Decides @reading, which is of @query, once. Time and memory are bounded whatever the size of the text. */
Match *matcher_decide (Matcher *matcher, const MatchQuery *query, Reading *reading, GError **error);

/* The Contenders behind that decision, for tuning. */
GArray *matcher_weigh (Matcher *matcher, const MatchQuery *query, Reading *reading, GError **error);

/* Whether a search link in one of @bugs (BugId) finds @query. */
gboolean matcher_search_finds (Matcher *matcher, const MatchQuery *query, const GArray *bugs);
