/* Links as commands show them: with their bugs' summaries. */
#pragma once

#include "bot/bot.h"
#include "bot/model/link.h"

/* Puts bug, summary, component, status, resolution and open. Only the first is known of a bug not stored. */
void put_bug_heading (Bot *bot, json_object *object, BugId id);

/* link_to_json () with put_bug_heading () and runner_up. */
json_object *link_view (Bot *bot, const Link *link);
