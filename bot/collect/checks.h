/* For `doctor`: each check tries its sources, and reports every one with check_report (). */
#pragma once

#include "bot/bot.h"

void check_ci_sources (Bot *bot, json_object *checks);
void check_payload_sources (Bot *bot, json_object *checks);
void check_tracker (Bot *bot, json_object *checks);

/* Appends {kind, name, ok, problem} to @checks, and lends it for more facts, such as `notes`, an array of
 * texts. @problem is NULL when all is well, and otherwise says what to fix. */
json_object *check_report (json_object *checks, const char *kind, const char *name, const GError *problem);
