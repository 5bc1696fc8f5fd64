/* Applying what people said. @verdicts is an array of Verdict, the latest first; for each bug the latest
 * that applies counts. */
#pragma once

#include "bot/match/matcher.h"
#include "bot/model/run.h"
#include "bot/model/verdict.h"
#include "bot/ports/store.h"

GPtrArray *verdicts_load (Store *store, GError **error);

/* Whether a verdict later than @after has a phrase that @query holds. */
gboolean verdicts_reach (GPtrArray *verdicts, gint64 after, const MatchQuery *query);

/* Takes unlinked bugs out of @match, and puts a linked one in place of the matcher's choice.
 * Gives the verdict that linked, or NULL. */
const Verdict *verdicts_apply (GPtrArray *verdicts, const MatchQuery *query, Match *match);

/* The verdict on @bug that names @run, or whose phrase stands in @line; or NULL. */
const Verdict *verdict_on_run (GPtrArray *verdicts, BugId bug, const Run *run);
const Verdict *verdict_on_line (GPtrArray *verdicts, BugId bug, const char *line);

/* The verdict by which @cluster stands linked, or NULL. */
const Verdict *verdict_linking_cluster (GPtrArray *verdicts, const char *cluster);
