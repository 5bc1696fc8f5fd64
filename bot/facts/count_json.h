/* Counts and scopes as JSON. */
#pragma once

#include "bot/measure/scope.h"
#include "bot/measure/stats.h"
#include "bot/util/json.h"

/* Puts runs, matched, rate (null with no runs), low and high into @object, and returns it. */
json_object *count_put (json_object *object, Count count);

/* Sorts an array of objects by their `runs`. */
void sort_by_most_runs (json_object *entries);

/* {variant: [value]} */
json_object *scope_to_json (const Scope *scope);

/* [{variant, values}], the form that templates can walk. */
json_object *scope_to_list (const Scope *scope);
