/* Any bytes are a log line, which is read only within its length. */
#include "bot/text/line_time.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

#define NEAR 1598961600

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_assert (line_time_usec ((const char *)data, size, NEAR) >= 0);
  return 0;
}
