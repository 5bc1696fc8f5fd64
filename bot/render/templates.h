/* The templates: the built-in ones, each of which a file in the site's templates_dir can replace. A name is
 * a path under templates/ without .mustache, such as comments/sighting; partials are named in the same way.
 */
#pragma once

#include "bot/render/mustache.h"

typedef struct Templates Templates;

/* @site_dir may be NULL. Not for sharing between threads. */
Templates *templates_new (const char *site_dir);
void templates_free (Templates *templates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Templates, templates_free)

gboolean templates_has (Templates *templates, const char *name);

/* The caller frees the result. Except for the terminal and the pages, its random-looking words are redacted.
 */
char *templates_render (Templates *templates, const char *name, json_object *view, Escape escape,
                        GError **error);
