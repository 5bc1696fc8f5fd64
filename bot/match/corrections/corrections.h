/* Applying what people said. @corrections is an array of Correction, the latest first; for each bug the
 * latest that applies counts. */
#pragma once

#include "bot/model/correction.h"
#include "bot/model/match.h"
#include "bot/model/run.h"
#include "bot/ports/store.h"
#include "bot/text/line.h"

GPtrArray *corrections_load (Store *store, GError **error);

/* Whether a correction later than @after has a phrase that this failure holds. */
gboolean corrections_reach (GPtrArray *corrections, gint64 after, const char *test, const char *text);

/* Whether a person has said that @line, by itself, is no evidence of @bug. */
gboolean corrections_rule_out (GPtrArray *corrections, BugId bug, const Line *line);

/* Sets what is derived from the phrase. */
void correction_read_phrase (Correction *correction);

/* Takes unlinked bugs out of @match, the decision for @lines (Line), and puts a linked one in place of the
 * matcher's choice. Gives the correction that linked, or NULL. */
const Correction *corrections_apply (GPtrArray *corrections, const char *test, GPtrArray *lines,
                                     Match *match);

/* The correction on @bug that names @run, or whose phrase stands in @line; or NULL. */
const Correction *correction_on_run (GPtrArray *corrections, BugId bug, const Run *run);
const Correction *correction_on_line (GPtrArray *corrections, BugId bug, const char *line);

/* The correction by which @cluster stands linked, or NULL. */
const Correction *correction_linking_cluster (GPtrArray *corrections, const char *cluster);
