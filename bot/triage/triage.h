/* The matcher as this site has taught it: its routine lines and its people's links. */
#pragma once

#include "bot/bot.h"
#include "bot/match/matcher.h"
#include "bot/model/run.h"

typedef struct Triage Triage;

/* Cheap: the bugs are loaded at the first decision. */
Triage *triage_open (Bot *bot, GError **error);
void triage_free (Triage *triage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Triage, triage_free)

/* What `sync` decides for a text. @out_linked_by, if given, lends the name of the person whose link decided,
 * or NULL. */
Match *triage_decide (Triage *triage, const MatchQuery *query, const char **out_linked_by, GError **error);

/* Whether passing runs or unrelated failures print @masked, a line from mask_line (). A store error reads as
 * FALSE here, and fails the next decision. */
gboolean triage_is_routine (Triage *triage, const char *masked);

/* Whether a `sync` has got as far as @run. */
gboolean triage_has_read (Bot *bot, RunId run, gboolean *out_read, GError **error);

/* Brings links and clusters up to date with changed bugs, people's links and rules' hits. It reads no logs.
 * Call it outside any transaction. */
gboolean triage_settle (Bot *bot, GError **error);
