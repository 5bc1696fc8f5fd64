/* The pages' forms. Each has the field `command`, that command's arguments, and the field `csrf`.
 *
 * A browser adds a login to any request, also to one that another site has it make. That site cannot read our
 * pages, so it cannot know the token in `csrf`, which differs for each user. */
#pragma once

#include "adapters/web/pages.h"

/* Puts `csrf` into @view for one who may write, and `notice` if the query has one that form_submit ()
 * made. */
void form_put_state (const Bot *bot, const PageRequest *request, json_object *view);

/* Runs the form's command, and gives the page's address with a notice of what it did. The caller frees it. */
char *form_submit (Bot *bot, const PageRequest *request, const GString *body, GError **error);
