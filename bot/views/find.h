/* What a typed name stands for. */
#pragma once

#include "bot/bot.h"

/* {bug}, {cluster}, {payload}, {job, build}, {job} or {test}: the first that @typed names. Otherwise an empty
 * object. */
json_object *find_view (Bot *bot, const char *typed);

/* {tests: [{test}], jobs: [{job}]}: the first few that have @text in their names, in any letter case. */
json_object *names_view (Bot *bot, const char *text, GError **error);
