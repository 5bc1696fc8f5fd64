/* The matcher as this site has taught it: its baseline, its scaffolding and its people's corrections. */
#pragma once

#include "bot/bot.h"
#include "bot/match/bugs/matcher.h"
#include "bot/model/run.h"

typedef struct Triage Triage;

/* Brings the bugs' index up to date, which is quick unless many bugs have changed. Call it outside any
 * transaction. */
Triage *triage_open (Bot *bot, GError **error);
void triage_free (Triage *triage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Triage, triage_free)

/* What `sync` decides for a text. @out_linked_by, if given, lends the name of the person whose link decided,
 * or NULL. */
Match *triage_decide (Triage *triage, const MatchQuery *query, const char **out_linked_by, GError **error);

/* Whether passing runs or unrelated failures print @line, or a person has unlinked it from @bug. */
gboolean triage_discounts (Triage *triage, BugId bug, const Line *line);

/* The last run that an earlier release had judged, when this one judged them all again; or 0. */
gboolean triage_rejudged_through (Bot *bot, RunId *out_run, GError **error);

/* Whether a `sync` has got as far as @run. */
gboolean triage_has_read (Bot *bot, RunId run, gboolean *out_read, GError **error);

/* Brings links and clusters up to date with changed bugs, people's links and rules' hits. It reads no logs.
 * Call it outside any transaction. */
gboolean triage_settle (Bot *bot, GError **error);
