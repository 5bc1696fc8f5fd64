/* The JSON that describes payloads: `oc adm release info -o json`, the image-references file inside it, and a
 * release controller's release info. */
#pragma once

#include "bot/model/payload_record.h"

#define DOCUMENT_MAX_BYTES ((gsize)16 << 20)

/* Whichever of the three @document is. The payload's time is 0 when neither it nor its name gives one. */
PayloadRecord *document_read (json_object *document, const char *source, GError **error);

/* Whether @name can be a tag: it goes into URLs, comments and commands. */
gboolean tag_is_valid (const char *name);
