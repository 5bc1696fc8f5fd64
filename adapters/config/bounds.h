/* Limits that keep the time and memory for a YAML file in proportion to its size. Errors name @path. */
#pragma once

#include <glib.h>
#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_document_t, yaml_document_delete)

/* Before loading: libyaml takes quadratic time over nesting, anchors and directives. Text that is not valid
 * YAML passes, for the loader to describe. */
gboolean bounds_check_text (const char *text, gsize length, const char *path, GError **error);

/* After loading: aliases can make a small file describe a huge or endless tree. */
gboolean bounds_check_document (yaml_document_t *document, const char *path, GError **error);
