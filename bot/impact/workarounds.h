/* Workarounds that people wrote in a bug.  */
#pragma once

#include "bot/model/bug.h"

typedef struct
{
  char *text;
  gint64 comment;
} Workaround;

/* An array of Workaround, the latest first: paragraphs that @pattern matches, other than questions,
 * quotations and the bot's own. A paragraph that ends in a colon brings the next one along. */
GArray *workarounds_find (const Bug *bug, const GRegex *pattern);
