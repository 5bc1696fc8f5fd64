/* What started.json, finished.json and prowjob.json say about a run. */
#pragma once

#include "adapters/prow/bucket.h"

#define METADATA_MAX_BYTES ((gsize)4 << 20)

/* The text of a small file; NULL without an error if there is none. More than the limit is cut. */
gboolean metadata_read_text (Bucket *bucket, const char *name, char **out_text, GError **error);

/* Fills in what is known of the run in @folder. A file that is damaged becomes one of its problems.
 * Sets @out_provisional when the outcome is not the pod's own, which may still replace it. */
gboolean metadata_read (Bucket *bucket, const char *folder, Run *run, gboolean *out_provisional,
                        GError **error);

/* For a run that names no payload: takes it from the cluster's own history, if @files hold that. */
gboolean metadata_read_cluster_version (Bucket *bucket, const char *folder, GPtrArray *files, Run *run,
                                        GError **error);
