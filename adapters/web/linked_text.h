/* Turns the names in regbot's plain texts, such as the impact statement, into links. */
#pragma once

#include "bot/bot.h"

/* The addresses of the jobs, runs, tests, payloads and changes that @facts name anywhere, by name. */
json_object *link_targets_new (json_object *facts);

/* Puts the text under @key again as `parts`: [{text, href}], where `href` is null for plain text. It links
 * URLs and the names in @targets, which may be NULL. */
void linked_text_put (json_object *object, const char *key, json_object *targets);

/* linked_text_put () for an action's `comment`, which comes with no facts: its names are looked up. */
void linked_comment_put (Bot *bot, json_object *action);
