/* "Is it mine?": which of a run's failures came with the code that it tested. docs/pull-requests.md has the
 * rules. */
#pragma once

#include "bot/match/check/known.h"
#include "bot/match/check/precedent.h"

typedef enum
{
  VERDICT_NEW,
  VERDICT_KNOWN,
  VERDICT_ALREADY_FAILING,
  VERDICT_FLAKY,
  N_VERDICTS
} Verdict;

const char *verdict_name (Verdict verdict);

/* Owns its strings and its link. */
typedef struct
{
  Verdict verdict;
  char *test; /* NULL for a failure outside any test */
  char *file;
  char *cause;      /* as printed; NULL if it printed nothing */
  gboolean retried; /* it passed when this run tried it again */
  gboolean is_gap;  /* no failure, but the lack of one: the run did not pass, and the reason may be unread */
  KnownBug known;
  Precedent precedent;
} CheckedFailure;

typedef struct
{
  GArray *failures; /* CheckedFailure */
  GPtrArray *base;  /* the Runs that it was compared with, the latest first */
} RunCheck;

void run_check_free (RunCheck *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunCheck, run_check_free)

/* @run lies in @store: the Bot's, or one that holds just this run. No restricted bug is taken into account,
 * since the answer is for a pull request. Call it outside any transaction. */
RunCheck *run_check (Bot *bot, Store *store, const Run *run, GError **error);
