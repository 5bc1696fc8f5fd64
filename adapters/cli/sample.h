/* The simulated release that is built into the program. */
#pragma once

#include <glib.h>

typedef struct
{
  char *folder;
  gboolean temporary;
  gint64 now; /* the end of the simulated weeks */
} Sample;

/* Unpacks it into @folder, which must be new or empty, or for NULL into one that sample_free () removes.
 * A folder that holds the sample already is taken as it is. */
Sample *sample_unpack (const char *folder, GError **error);
void sample_free (Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Sample, sample_free)
