/* The report by mail. A recipient whom the server refuses holds up no other, and a sentence about each is
 * added to the array @problems. One who is refused only for now is owed that report until the next is due. */
#pragma once

#include "bot/bot.h"

gboolean report_mail (Bot *bot, json_object *facts, json_object *problems, GError **error);

gboolean report_mail_is_owed (Bot *bot, gboolean *out_owed, GError **error);
gboolean report_mail_owed (Bot *bot, json_object *problems, GError **error);
