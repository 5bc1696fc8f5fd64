/* Reading a release controller, or a folder of payload descriptions. */
#pragma once

#include "bot/config/network.h"
#include "bot/config/payloads.h"
#include "bot/model/payload_record.h"

typedef struct PayloadSink PayloadSink;

struct PayloadSink
{
  gint64 now;
  json_object *stamps; /* of what was taken before, by name. A file or tag with the same stamp is not read. */
  json_object *warnings; /* gets a text for each file that cannot be understood */
  gboolean (*take) (PayloadSink *sink, const char *name, const char *stamp, const PayloadRecord *record,
                    GError **error);
  gpointer user_data;
};

/* Gives @sink what is new. When a tag cannot be read it goes on with the others, and fails in the end. */
gboolean payload_source_read (const PayloadsConfig *source, const NetworkConfig *network, PayloadSink *sink,
                              GError **error);

/* Counts the files or tags that it would read, without reading them. */
gboolean payload_source_count (const PayloadsConfig *source, const NetworkConfig *network, guint *out_count,
                               GError **error);
