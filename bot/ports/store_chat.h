/* What the chats have delivered, and what they have been told. */
#pragma once

#include "bot/ports/store.h"

/* A delivery is known by any one of its @keys. *@out_claimed is FALSE when it came before. */
gboolean store_delivery_claim (Store *store, const char *const *keys, gint64 now, gboolean *out_claimed,
                               GError **error);

/* Unless it was @carried_out, the next delivery with these keys can be claimed. */
gboolean store_delivery_end (Store *store, const char *const *keys, gboolean carried_out, GError **error);

/* Releases the claims of a service that was killed. */
gboolean store_deliveries_recover (Store *store, GError **error);

/* The members of @news, an array of {kind, key, ...}, that @chat has not been told. */
json_object *store_news_untold (Store *store, const char *chat, json_object *news, GError **error);

/* Records that @chat knows @news, which is all that holds at @now. What no longer holds is forgotten after
 * the `quiet` seconds that it came with, and can then be news again. */
gboolean store_news_told (Store *store, const char *chat, json_object *news, gint64 now, GError **error);
