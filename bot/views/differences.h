/* Two lines side by side, with the words that only one of them has. */
#pragma once

#include "bot/util/json.h"

/* {in_run: [{text, differs}], in_bug: [{text, differs}], only_in_run: [text], only_in_bug: [text], same}.
 * Each of the first two spells its line, cut to 600 characters. */
json_object *differences_view (const char *in_run, const char *in_bug);
