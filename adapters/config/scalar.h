/* Turns one configuration value's text into its field. */
#pragma once

#include "bot/config/setting.h"

/* Sets @field from @text. For the types that are strings, @out_text receives the allocation as well, and the
 * caller frees it. Relative paths start from @folder. */
gboolean scalar_read (const Setting *setting, const char *text, const char *folder, gpointer field,
                      char **out_text, GError **error);
