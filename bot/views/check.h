/* What `check` says of a run. */
#pragma once

#include "bot/bot.h"
#include "bot/model/run.h"

/* {ok, run, stored, base: {name, runs}, counts: {VERDICT: N}, failures, markdown}, as docs/pull-requests.md
 * describes them. @run lies in @store: the Bot's, or one that holds just this run. */
json_object *check_view (Bot *bot, Store *store, const Run *run, GError **error);
