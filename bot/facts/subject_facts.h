/* What a bug or a cluster is, for the commands that measure one. */
#pragma once

#include "bot/facts/assessment.h"

/* Assesses one subject. The id of a merged cluster gives the one that took it over, and an unknown one is
 * ERROR_NOT_FOUND. @release may be NULL. */
Assessment *subject_assess (Bot *bot, Subject subject, const char *release, GError **error);

/* assessment_to_json(), and {summary, evidence: [link_to_json() + {runs}]} with the signatures of its latest
 * runs. A cluster adds {mark}, and a bug {component, status, resolution, assignee, keywords, url,
 * duplicate_of, counts_elsewhere}. The last is true for a duplicate, even if its original cannot be named. */
json_object *subject_facts (Bot *bot, const Assessment *assessment, GError **error);
