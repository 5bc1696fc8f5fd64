/* From what a person typed in chat to a command and its arguments. */
#pragma once

#include "bot/commands/command.h"

/* Nothing typed means `help`. *@out_command is set once it is known, so also for most errors.
 * A command's free text (PARAM_REST) needs no quotes and is taken as typed, with its quotes, dashes and line
 * breaks. On one line it ends at the first of the command's own options. */
json_object *chat_interpret (const char *typed, const Command **out_command, GError **error);
