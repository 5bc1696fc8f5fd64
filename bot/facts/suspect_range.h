/* What ranking for a subject and ranking for a payload have in common. */
#pragma once

#include "bot/bot.h"
#include "bot/measure/scope.h"
#include "bot/model/payload.h"
#include "bot/model/run.h"
#include "bot/suspects/failure_texts.h"

/* The payloads before @payload in its stream and release, oldest first. */
GPtrArray *payloads_before (Bot *bot, const Payload *payload, GError **error);

/* Notes the values of @scope as affected, and the other values that @runs have for its variants as spared. */
void failure_texts_add_scope (FailureTexts *failures, const Scope *scope, const GPtrArray *runs);

/* The answer of bot/facts/suspects.h for a range that cannot be had, with @reason as its gap. */
json_object *suspects_none (const char *to, const char *reason);

/* The same for the changes from payload @from to @to. */
json_object *suspects_between (Bot *bot, const char *from, const char *to, FailureTexts *failures,
                               GError **error);
