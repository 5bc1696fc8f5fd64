/* A temporary file with no name, for bytes that are not redacted yet: nothing is left of it after a crash. */
#pragma once

#include <glib.h>

typedef struct
{
  int descriptor;
  gint64 size;
} Spool;

Spool *spool_new (GError **error);
void spool_free (Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Spool, spool_free)

gboolean spool_append (Spool *spool, const void *bytes, gsize length, GError **error);
