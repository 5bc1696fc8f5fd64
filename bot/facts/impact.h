/* The impact statement: the UpgradeBlocker questionnaire, answered from evidence. */
#pragma once

#include "bot/facts/assessment.h"

/* What people can answer. `updates` and `clusters` are the halves of `who` in the five-question form. */
#define IMPACT_QUESTIONS "who", "updates", "clusters", "impact", "remediation", "regression"

/* subject_facts(), with `regression` as a person answered it if one did, and
 *
 * { form: four-questions|five-questions,
 *   updates: {installs: COUNT, upgrades: COUNT, other_upgrades: COUNT, from_releases: [name],
 *             paths: [COUNT + {from, exact, too_few}]},
 *   fleet: {share, rate, low, high, variants: [name], unweighted: [name]} or null,
 *   effects: effects_measure(),
 *   workarounds: [{text, comment}],
 *   suspects: up to three plausible ones of suspects_of_subject(), suspect_count, suspect_gaps,
 *   answers: {QUESTION: {text, who, time}},       people's, which win
 *   questions: [{question, text}],                what only the assignee can answer, and has not
 *   recommendation: {verdict: declare-risk|do-not-declare|need-more-runs, reason, threshold, min_runs,
 *                    judged: COUNT, omits_installs, spared_upgrades, unsettled: [COUNT + {jobs}]},
 *   fingerprint }                                 changes when a conclusion does, and not with the counts
 *
 * @assessment is a bug's, or a cluster's, which has no answers or workarounds. */
json_object *impact_facts (Bot *bot, const Assessment *assessment, GError **error);

/* Puts only `suspects`, `suspect_count` and `suspect_gaps` of impact_facts() into @facts. */
gboolean impact_put_suspects (json_object *facts, Bot *bot, const Assessment *assessment, GError **error);

/* The statement as plain text for a bug comment, in the form that @facts name. The caller frees it.
 * Other templates can include it as the partial impact/statement. */
char *impact_render (Bot *bot, json_object *facts, GError **error);

/* {file, to, from, url, name, message, fixed_in, promql, unmatched_variants: [name]} for the @facts of
 * impact_facts(), and under `yaml` the texts as YAML scalars. @to and @url, unless NULL, replace what is
 * known. */
json_object *impact_blocked_edge (Bot *bot, const Assessment *assessment, json_object *facts, const char *to,
                                  const char *url, GError **error);

/* What a person's answer to the question `regression` says: it begins with yes, no or unknown. */
gboolean impact_read_regression (const char *answer, Regression *out_regression);
