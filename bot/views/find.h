/* What a typed name stands for. */
#pragma once

#include "bot/bot.h"

/* {bug}, {cluster}, {payload}, {job, build} or {job}: the first that @typed names. Otherwise an empty object. */
json_object *find_view (Bot *bot, const char *typed);
