/* The impact statement: the UpgradeBlocker questionnaire, answered from evidence. */
#pragma once

#include "bot/measure/assessment.h"

/* assessment_to_json(), with `regression` as a person answered it if one did, and
 *
 * { summary, assignee, url,
 *   versions: {first, last, paths: [COUNT + {from, too_few}]},
 *   fleet: {share, low, high, ...} or null,
 *   effects: {sampled, passed, hung, not_hung, operators, disruptions, extra_seconds, tests, ...},
 *   workarounds: [{text, comment}],
 *   suspects: the first three of suspects_of_subject(), suspect_count,
 *   answers: {QUESTION: {text, who, time}},       people's, which win
 *   questions: [{question, text}],                what only the assignee can answer, and has not
 *   recommendation: {verdict: declare-risk|do-not-declare|need-more-runs, reason, threshold},
 *   fingerprint }                                 changes when a conclusion does, and not with the counts
 *
 * @assessment is a bug's, or a cluster's, which has no answers or workarounds. */
json_object *impact_facts (Bot *bot, const Assessment *assessment, GError **error);

/* The statement as plain text for a bug comment, in the form that `impact.form` names. The caller frees it.
 * Other templates can include it as the partial "impact-statement". */
char *impact_render (Bot *bot, json_object *facts, GError **error);
