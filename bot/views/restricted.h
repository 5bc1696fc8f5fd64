/* The one filter for restricted bugs. Every command's result and everything on a page passes through it, so a
 * view needs it only to filter a list before cutting or counting it. */
#pragma once

#include "bot/bot.h"

/* Takes out of @view, at any depth, the bugs that bot_may_show_bug () refuses. It goes by members' names:
 *
 *   bug                                  the object is removed from its array, or becomes null
 *   quoted_in                            the quote, its signatures and its place become null
 *   dupe_of, clone_of, duplicate_of      become null
 *   bugs, candidates, duplicates, depends_on, blocks    lose the number
 *
 * A run's `failures` and `unusual_lines` are its own words, so they stay and only lose their `bug`.
 * A view that names a bug in any other way, as by `id` or in a text, asks bot_may_show_bug () itself.
 * Gives @view, which may be NULL. */
json_object *restricted_filter (Bot *bot, json_object *view);

/* The bug that @reference names. ERROR_USAGE when it names none. One that may not be shown is
 * ERROR_NOT_FOUND, in the same words as an unknown one. */
gboolean restricted_read_bug (Bot *bot, const char *reference, BugId *out_bug, GError **error);
