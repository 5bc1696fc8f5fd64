/* Collecting payloads, and what git says about them. */
#pragma once

#include "bot/bot.h"

/* Stores what is new in one source, records its health, and adds to `read` and `warnings` in @summary. */
gboolean collect_payload_source (Bot *bot, const PayloadsConfig *source, json_object *summary,
                                 GError **error);

/* The stage that makes payloads of tested commits, and reads from git what changed from each payload to the
 * next. It may fetch. A repository that cannot be read is a warning, and is tried again next time. */
gboolean collect_commits (Bot *bot, json_object *summary, GError **error);

/* Adds to the `warnings` of @summary. */
void collect_payloads_warn (json_object *summary, const char *warning);
