/* Addresses of pages. The caller frees them. */
#pragma once

#include "bot/util/json.h"

/* Whether it starts as an http or https URL. No other kind may become a link. */
gboolean is_web_address (const char *text);

/* @prefix as it is, and @name escaped as one segment or parameter. */
char *address_of (const char *prefix, const char *name);

char *address_of_run (const char *job, const char *build);

/* The page of what find_view () gave; NULL if that is nothing. */
char *address_of_found (json_object *found);

/* @path and @query again, without a form's notice, and with other values for some parameters: pairs of a name
 * and a value follow. */
char *address_with (const char *path, GHashTable *query, ...) G_GNUC_NULL_TERMINATED;
