/* The one decision: does a failure's text belong to a known bug? docs/matching.md has the method.
 *
 * A Matcher is built once, usually by known_bugs_load (), and then serves one thread at a time. */
#pragma once

#include "bot/match/family.h"

typedef struct Matcher Matcher;

typedef enum
{
  MATCH_NONE,       /* no bug is like it */
  MATCH_CANDIDATES, /* for a person to confirm */
  MATCH_LINKED,     /* sure enough to act unattended */
} MatchOutcome;

typedef struct
{
  const char *test;     /* NULL for a log */
  const char *text;     /* one line or many, as printed: search links look for the unmasked text */
  const char *job;      /* NULL if unknown; a search link may be limited to some jobs */
  const char *release;  /* NULL if unknown; picks among a bug's clones */
  gboolean lists_faint; /* also list bugs that are hardly like it. It takes longer and changes no outcome. */
} MatchQuery;

#define MATCH_IN_SUMMARY SIGNATURE_IN_SUMMARY

typedef struct
{
  BugId bug;            /* never a duplicate whose original is known; of clones, the release's */
  MatchOutcome outcome; /* for this bug alone */
  double confidence;    /* 0 to 1 */
  char *line;           /* the text's line that matched, as printed; or the test's name */
  guint line_number;    /* in the text, from 1; 0 for the test's name */
  char *signature;      /* what the line matched: the bug's line masked, or a search link's regex */
  char *quote;          /* the bug's own words; NULL if they stand in another bug that is restricted */
  BugId quoted_in;      /* @bug, or its duplicate or clone */
  int comment;          /* of @quoted_in: 0 is the description; or MATCH_IN_SUMMARY */
} MatchCandidate;

typedef struct
{
  MatchOutcome outcome;
  /* Of MatchCandidate, best first, MATCH_MAX_CANDIDATES at most. The first is the link, if there is one, and
   * the second its runner-up. With MATCH_NONE these are only the nearest bugs, and there may be none. */
  GPtrArray *candidates;
  /* With MATCH_LINKED, this many of the first candidates are links. It is more than 1 when several bugs quote
   * the text word for word: other lines of it, or the same line, as when one fault was filed twice. */
  guint n_linked;
  gboolean depends_on_run; /* another job or release could give another answer */
} Match;

#define MATCH_MAX_CANDIDATES 5

/* Takes over @families, an array of Family that frees them. A match is linked from @link_confidence on. */
Matcher *matcher_new (GPtrArray *families, double link_confidence, GError **error);

/* Never NULL. Time and memory are bounded whatever the size of the text. */
Match *matcher_decide (Matcher *matcher, const MatchQuery *query);

/* The candidate at @rank, from 0, or NULL. */
const MatchCandidate *match_candidate (const Match *match, guint rank);

/* "linked", "candidates" or "none". */
const char *match_outcome_name (MatchOutcome outcome);

void match_free (Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Match, match_free)

/* Whether passing runs print @masked, a line from mask_line (). */
typedef gboolean (*RoutineCheck) (const char *masked, gpointer data);

/* From now on, a line for which @check holds counts for nothing, in a text or in a bug. A bug's line is
 * asked about at most once, and only when some text resembles the bug. */
void matcher_set_routine_check (Matcher *matcher, RoutineCheck check, gpointer data);

/* The texts that some new or changed bugs could now match: a test far cheaper than deciding. Texts that
 * had one of those bugs as link or candidate need deciding again as well. */
typedef struct MatchReach MatchReach;

/* Bugs that @matcher does not hold are passed over. @matcher must outlive the result. */
MatchReach *match_reach_new (Matcher *matcher, const BugId *bugs, gsize n_bugs);
gboolean match_reach_covers (MatchReach *reach, const MatchQuery *query);
void match_reach_free (MatchReach *reach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MatchReach, match_reach_free)

void matcher_free (Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Matcher, matcher_free)
