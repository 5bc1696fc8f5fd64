#include "adapters/release/sources.h"

static gboolean
visit (const PayloadsConfig *source, const NetworkConfig *network, PayloadSink *sink, guint *out_count,
       GError **error)
{
  *out_count = 0;
  return payloads_config_is_folder (source)
             ? payload_folder_read (source, sink, out_count, error)
             : release_controller_read (source, network, sink, out_count, error);
}

gboolean
payload_source_read (const PayloadsConfig *source, const NetworkConfig *network, PayloadSink *sink,
                     GError **error)
{
  guint count;
  return visit (source, network, sink, &count, error);
}

gboolean
payload_source_count (const PayloadsConfig *source, const NetworkConfig *network, guint *out_count,
                      GError **error)
{
  return visit (source, network, NULL, out_count, error);
}
