/* A revert of the change that broke something is its fix, whether or not it names the bug. */
#pragma once

#include "bot/facts/assessment.h"

/* Sets *@out_revert to the latest change that reverts the first suspect of @assessment, which is a bug's; or
 * to NULL, also when another suspect ranks as high or a person has ruled the revert out. */
gboolean culprit_revert_find (Bot *bot, const Assessment *assessment, Change **out_revert, GError **error);
