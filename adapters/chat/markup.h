/* One set of templates serves Slack and Mattermost. They are written in a small markup of their own:
 *
 *   **bold**   `code`   ```block```   <https://address|label>   and a backslash before a character that is
 * text
 *
 * Values are escaped into it, and the whole message is then converted. Whatever a value holds, it stays text:
 * it mentions nobody, makes no link with a false label and ends no quotation. */
#pragma once

#include "bot/config/chat.h"

/* Slack advises 4,000 characters. */
#define MARKUP_MAX_SIZE 3800

/* Appends @text as text. Its line breaks show in a block, and are spaces elsewhere. */
void markup_escape (GString *markup, const char *text);

/* A message over MARKUP_MAX_SIZE bytes is cut, and ends in an ellipsis. The caller frees the result. */
char *markup_convert (const char *markup, ChatType dialect);
