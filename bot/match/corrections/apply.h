/* Carries out a `link` or an `unlink`. */
#pragma once

#include "bot/match/corrections/request.h"

/* Stores the corrections that @request makes, notes them in the audit log under bot->actor, and brings the
 * links up to date. @reason may be NULL. Gives {run, cluster, signatures: [{text, masked, test}]}. */
json_object *correction_apply (Bot *bot, const CorrectionRequest *request, const char *reason,
                               GError **error);
