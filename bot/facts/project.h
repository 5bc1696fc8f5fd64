/* Lets templates speak in a site's own words: of commits where it has no payloads, and not of fleets and
 * blockers where it has no upgrades. */
#pragma once

#include "bot/bot.h"
#include "bot/util/json.h"

/* Puts `project: {has_payloads, has_upgrades, has_fleet}` into @view; the last says that it has either.
 * assessment_to_json () has it already. The partials words/build and words/builds go by it, and the filter
 * `hash` shortens a commit's id. */
gboolean project_put (Bot *bot, json_object *view, GError **error);
