/* Payloads in the store. They stay when their source prunes them. Those built after @now are not seen.
 * Other tables join on payloads.name = runs.payload. */
#pragma once

#include "bot/model/payload_record.h"
#include "bot/ports/store.h"

/* The payloads (Payload) of @release, or of every release for NULL, oldest first, all streams together. */
GPtrArray *store_payloads_list (Store *store, const char *release, gint64 now, GError **error);

/* Fails with ERROR_NOT_FOUND for an unknown name. A tested commit may be abbreviated. */
Payload *store_payload_get (Store *store, const char *name, gint64 now, GError **error);

/* The images (Image) of a payload that have a commit, by repository and name. */
GPtrArray *store_payload_images (Store *store, const char *name, GError **error);

/* The checks (PayloadCheck) of a payload, by name. */
GArray *store_payload_checks (Store *store, const char *name, GError **error);

/* Stores what one document says of a payload, keeping what it leaves unsaid. */
gboolean store_payload_put (Store *store, const PayloadRecord *record, GError **error);

/* Gives each incomplete payload the commits that follow from the changelogs before and after it. */
gboolean store_payloads_infer_images (Store *store, GError **error);

/* The stamps of the files or tags of @source that were read: an object by name. */
json_object *store_payload_stamps (Store *store, const char *source, GError **error);
gboolean store_payload_stamp_set (Store *store, const char *source, const char *name, const char *stamp,
                                  GError **error);

/* Notes that the ranges from @previous ("" for none) to @name are queued: Payload.compared_with. */
gboolean store_payload_set_compared (Store *store, const char *name, const char *previous, GError **error);

/* [{payload, commit}] for the images built from @repository. */
json_object *store_repository_shipments (Store *store, const char *repository, GError **error);

/* [{url, component}] for every repository that a payload is built from. The component is that of its OWNERS.
 */
json_object *store_repositories (Store *store, GError **error);
gboolean store_repository_set_component (Store *store, const char *url, const char *component,
                                         GError **error);

/* [{commit, repository, release, started}] for the commits that are no payload yet and were tested, not by a
 * presubmit, in runs with ids above @after; by repository, earliest first. @out_last is the highest run id.
 */
json_object *store_tested_commits (Store *store, gint64 after, gint64 *out_last, GError **error);

/* Rises with every payload, change and `fixed-by`. */
gboolean store_payloads_revision (Store *store, gint64 *out_revision, GError **error);

/* [{runs, failed}], one element, over the runs finished by @now that run_is_counted(). */
json_object *store_payload_run_counts (Store *store, const char *payload, gint64 now, GError **error);

/* [{name, runs, failed}] for each payload that those runs name, whether or not a source describes it. The one
 * that was first tested last comes first. */
json_object *store_named_payloads (Store *store, gint64 now, int limit, GError **error);
