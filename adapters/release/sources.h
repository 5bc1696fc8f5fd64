/* The two kinds of payload source. With a NULL @sink they only count their files or tags. */
#pragma once

#include "bot/ports/payload_source.h"

gboolean payload_folder_read (const PayloadsConfig *source, PayloadSink *sink, guint *out_count,
                              GError **error);

gboolean release_controller_read (const PayloadsConfig *source, const NetworkConfig *network,
                                  PayloadSink *sink, guint *out_count, GError **error);
