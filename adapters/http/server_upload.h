/* A multipart form, read as it arrives. Its files go to a spool, so memory use stays small. */
#pragma once

#include "bot/model/run_file.h"

#include <microhttpd.h>

#define UPLOAD_MAX_FILES 1000
#define UPLOAD_MAX_FIELDS_SIZE (64 * 1024)

typedef struct Upload Upload;

Upload *upload_new (struct MHD_Connection *connection, GError **error);
gboolean upload_feed (Upload *upload, const char *data, gsize size, GError **error);

/* Fails when the form was cut short. */
gboolean upload_finish (Upload *upload, GError **error);

/* Each RunFile has the last part of the name it was sent with. A repeated name gets a number. Borrowed. */
GPtrArray *upload_files (const Upload *upload);

/* The parts that are no files, name to value. A repeated field's values are joined by commas. Borrowed. */
GHashTable *upload_fields (const Upload *upload);

void upload_free (Upload *upload);
