/* Payloads, or where a site has none, the commits that it tested. */
#pragma once

#include "bot/bot.h"

/* [{name, stream, release, created, phase, promoted_from, source, url, complete, runs, failed}], newest
 * first.
 * @stream is a glob. NULL and 0 select everything. */
json_object *payloads_view (Bot *bot, const char *release, const char *stream, gsize limit, GError **error);

/* [{name, runs, failed}], newest first, for a site where no source describes what its runs tested. */
json_object *named_payloads_view (Bot *bot, int limit, GError **error);

/* { facts: as in payloads_view () + {previous, next, counts: {runs, failed}},
 *   bugs, clusters: put_causes (), the costliest with put_first_suspect (),
 *   changes: suspects_of_payload (), or else changes_problem }
 * The changes that are those suspects come first, each with `suspect_of`: {bug, cluster}.
 * A payload that only runs name has just its name, counts, bugs and clusters. */
json_object *payload_view (Bot *bot, const char *name, GError **error);

/* payload_view () with payload_jobs_put (), and with its `facts` as
 * `payload` + {last_accepted: {name, created, age} or null, rejected_since}, which are of its stream as it is
 * now. */
json_object *payload_explanation (Bot *bot, const char *name, GError **error);
