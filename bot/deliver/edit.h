/* An action's field changes against the bug as it is. No input or output. */
#pragma once

#include "bot/model/action.h"
#include "bot/model/site.h"

/* Takes out of @edit what @bug already has and what @site lacks, and uses the site's spelling.
 * @bug is NULL for a new one. Fails with ERROR_DENIED for a component that the site does not have. */
gboolean edit_fit (BugEdit *edit, const Bug *bug, Site *site, GError **error);

/* Adds @edit to @sum, unless both change the same thing. */
gboolean edit_merge (BugEdit *sum, const BugEdit *edit);

/* For Action.before. @bug needs its history. */
json_object *edit_snapshot (const Bug *bug);

/* The name of a field that @action edits or watches and that a person has changed since Action.before, even
 * if they changed it back; or NULL. */
const char *edit_find_change_by_people (const Action *action, const Bug *bug);

/* The same, but also for a field that differs whoever changed it. */
const char *edit_find_any_change (const Action *action, const Bug *bug);

/* The edit that takes @bug back to where it was before @action was done. */
void edit_reverse (const Action *action, const Bug *bug, Site *site, BugEdit *out_edit);
