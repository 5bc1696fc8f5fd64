/* Payloads in the store. They stay when their source prunes them. Those built after @now are not seen.
 * Other tables join on payloads.name = runs.payload. */
#pragma once

#include "bot/model/payload.h"
#include "bot/ports/store.h"

/* The payloads (Payload) of @release, or of every release for NULL, oldest first, all streams together. */
GPtrArray *store_payloads_list (Store *store, const char *release, gint64 now, GError **error);

/* Fails with ERROR_NOT_FOUND for an unknown name. A tested commit may be abbreviated. */
Payload *store_payload_get (Store *store, const char *name, gint64 now, GError **error);

/* The images (Image) of a payload that have a commit, by repository and name. */
GPtrArray *store_payload_images (Store *store, const char *name, GError **error);
