/* When the weekly report goes out. */
#pragma once

#include "bot/bot.h"

/* Delivers the latest week's report wherever it is due and has not arrived yet. The service calls this about
 * once a minute, and less often after a failure. */
gboolean report_send_if_due (Bot *bot, json_object *summary, GError **error);
