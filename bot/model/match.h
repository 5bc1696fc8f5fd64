/* Which bugs one text belongs to, or resembles. */
#pragma once

#include "bot/model/link.h"

typedef enum
{
  MATCH_NONE,       /* no bug is like it */
  MATCH_CANDIDATES, /* for a person to confirm */
  MATCH_LINKED,     /* sure enough to act unattended */
} MatchOutcome;

/* Owns its strings. */
typedef struct
{
  BugId bug;            /* never a duplicate whose original is known; of clones, the release's */
  MatchOutcome outcome; /* for this bug alone */
  Basis basis;
  double confidence; /* 0 to 1 */
  char *line;        /* the text's line that matched, as printed; or the test's name */
  guint line_number; /* in the text, from 1; 0 for the test's name */
  char *signature;   /* what the line matched: the bug's line normalised, or a search link's regex */
  char *quote;       /* the bug's own words; NULL if they stand in another bug that is restricted */
  BugId quoted_in;   /* @bug, or its duplicate or clone */
  int comment;       /* of @quoted_in: 0 is the description, -1 the summary */
} MatchCandidate;

typedef struct
{
  MatchOutcome outcome;
  /* Of MatchCandidate, best first, MATCH_MAX_CANDIDATES at most. The first is the link, if there is one, and
   * the second its runner-up. With MATCH_NONE these are only the nearest bugs, and there may be none. */
  GPtrArray *candidates;
  /* With MATCH_LINKED, this many of the first candidates are links. It is more than 1 when several bugs quote
   * the text: other lines of it, or the same line, as when one fault was filed twice. */
  guint n_linked;
  gboolean depends_on_run; /* another job or release could give another answer */
} Match;

#define MATCH_MAX_CANDIDATES 5

/* With no candidates. */
Match *match_new (void);
void match_free (Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Match, match_free)

/* The candidate at @rank, from 0, or NULL. */
const MatchCandidate *match_candidate (const Match *match, guint rank);

/* "linked", "candidates" or "none". */
const char *match_outcome_name (MatchOutcome outcome);
