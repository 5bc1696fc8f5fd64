/* Workarounds that people wrote in a bug. A pure function. */
#pragma once

#include "bot/model/bug.h"

/* [{text, comment}], the latest first: paragraphs that @pattern matches, other than questions, quotations and
 * the bot's own. A paragraph that ends in a colon brings the next one along. */
json_object *workarounds_find (const Bug *bug, const GRegex *pattern);
