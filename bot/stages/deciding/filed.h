/* regbot does not learn from its own text, so a bug that it filed gets its cluster's runs by a link. Each
 * step is taken only once, so that a person can overrule it. */
#pragma once

#include "bot/bot.h"
#include "bot/model/action.h"

/* Links @cluster to the bug that @filing made. */
gboolean filed_bug_link (Bot *bot, const Action *filing, const char *cluster, GError **error);

/* Gives the runs of every undone filing back to their cluster. */
gboolean filed_bugs_release (Bot *bot, GError **error);
