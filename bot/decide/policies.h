/* Each policy reads a dossier and adds to its plan what holds now. docs/actions.md gives their conditions.
 * They run in this order, and a later one may look at what an earlier one planned. */
#pragma once

#include "bot/decide/dossier.h"

typedef gboolean (*Policy) (Dossier *dossier, GError **error);

/* For a bug. */
gboolean policy_fix (Dossier *dossier, GError **error);
gboolean policy_duplicate (Dossier *dossier, GError **error);
gboolean policy_sightings (Dossier *dossier, GError **error);
gboolean policy_two_faults (Dossier *dossier, GError **error);
gboolean policy_quiet (Dossier *dossier, GError **error);
gboolean policy_reassign (Dossier *dossier, GError **error);
gboolean policy_questionnaire (Dossier *dossier, GError **error);
gboolean policy_keywords (Dossier *dossier, GError **error);

/* For a cluster. */
gboolean policy_file (Dossier *dossier, GError **error);

/* Plans a bug for the cluster, however young it is. @component may be NULL; when the evidence names none
 * either, the error is ERROR_USAGE. */
Action *filing_plan (Dossier *dossier, const char *component, GError **error);

/* What a text with the subject's present counts has told its readers: the Action.facts that
 * policy_sightings () compares with. */
json_object *sightings_told (Dossier *dossier, GError **error);

/* The impact statement that is on the bug, or will be with this pass's write; or NULL. */
const Action *questionnaire_statement (const Dossier *dossier);
