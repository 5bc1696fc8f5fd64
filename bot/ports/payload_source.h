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
  json_object *unread; /* has a member for each name that the last pass could not read */

  /* Takes the @fault of a file, tag or stream that cannot be read. @is_lasting if waiting will not mend it.
   */
  void (*miss) (PayloadSink *sink, const char *name, const GError *fault, gboolean is_lasting);
  gboolean (*take) (PayloadSink *sink, const char *name, const char *stamp, const PayloadRecord *record,
                    GError **error);
  gpointer user_data;
};

/* Gives @sink what is new. It fails only if the source as a whole cannot be read. */
gboolean payload_source_read (const PayloadsConfig *source, const NetworkConfig *network, PayloadSink *sink,
                              GError **error);

/* Counts the files or tags that it would read, without reading them. */
gboolean payload_source_count (const PayloadsConfig *source, const NetworkConfig *network, guint *out_count,
                               GError **error);
