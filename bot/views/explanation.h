/* Why a run counts toward its bugs and clusters. docs/triage.md lists the fields. */
#pragma once

#include "bot/bot.h"
#include "bot/model/run.h"

/* It has the @max_lines unusual lines that matter most, or for 0 all of them. */
json_object *explanation_view (Bot *bot, const Run *run, gint64 max_lines, GError **error);
