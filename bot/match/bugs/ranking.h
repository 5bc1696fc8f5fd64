/* Finds the bugs that are most like a failure, and puts them in order. */
#pragma once

#include "bot/match/bugs/evidence.h"
#include "bot/match/bugs/likeness.h"
#include "bot/model/link.h"

typedef struct Ranking Ranking;

typedef struct
{
  guint number;         /* of its family */
  const Family *family; /* it lasts, like all that is borrowed from it, until the next ranking_rank () */
  gboolean is_faint;    /* it shares too little to be a candidate, or to count against one */
  double score;         /* differences are log odds */
  Likeness likeness;
  Evidence evidence;
  /* Set by judgement_weigh (): */
  Basis basis;
  double confidence;
} Contender;

/* @lineage must outlive the result. Bugs' lines for which @filter holds are left out of every comparison. */
Ranking *ranking_new (Bot *bot, const Lineage *lineage, BugLineFilter filter, gpointer data);
void ranking_free (Ranking *ranking);

TermIndex *ranking_index (Ranking *ranking);

/* Borrowed until the next ranking_rank () or ranking_find_line (). */
const Family *ranking_family (Ranking *ranking, guint number, GError **error);

/* An array of Contender, best first, for the text that has @failure and @faults (Fault). */
GArray *ranking_rank (Ranking *ranking, const Profile *failure, GPtrArray *faults, gboolean with_faint,
                      GError **error);

/* The same for one line of a log, at a fraction of the cost: only the bugs that may quote it, with their
 * Evidence and no Likeness. */
GArray *ranking_find_line (Ranking *ranking, GPtrArray *faults, GError **error);

#define contender_at(contenders, i) (&g_array_index (contenders, Contender, i))
