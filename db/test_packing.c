#include "db/test_packing.h"

#include "db/frame.h"

#define OUTCOME_BITS 3
#define MAX_NUMBER_BYTES 5

#define MANTISSAS 10000
#define MAX_EXPONENT 5

static guint8 *
put_number (guint8 *at, guint64 count, TestOutcome outcome)
{
  guint64 number = count << OUTCOME_BITS | outcome;
  for (; number >= 0x80; number >>= 7)
    *at++ = number | 0x80;
  *at++ = number;
  return at;
}

GBytes *
outcomes_pack (const TestResults *results)
{
  g_autofree guint8 *bytes = g_malloc_n (results->stretches->len + 1, 2 * MAX_NUMBER_BYTES);
  guint8 *at = bytes;
  TestId next = 0;
  for (guint i = 0; i < results->stretches->len; i++)
    {
      const TestStretch *stretch = &g_array_index (results->stretches, TestStretch, i);
      if (stretch->first > next)
        at = put_number (at, stretch->first - next, TEST_ABSENT);
      at = put_number (at, stretch->count, stretch->outcome);
      next = stretch->first + stretch->count;
    }
  return frame_pack (bytes, at - bytes);
}

gboolean
outcomes_unpack (gconstpointer frame, gsize size, TestResults *results)
{
  g_autoptr (GByteArray) bytes = frame_unpack (frame, size);
  if (bytes == NULL)
    return FALSE;

  TestStretch *stretches = (TestStretch *)g_array_set_size (results->stretches, bytes->len)->data;
  guint found = 0;
  TestId next = 0;
  guint64 number = 0;
  int shift = 0;
  for (guint i = 0; i < bytes->len && shift < 7 * MAX_NUMBER_BYTES; i++)
    {
      number |= (guint64)(bytes->data[i] & 0x7F) << shift;
      shift += 7;
      if (bytes->data[i] >= 0x80)
        continue;

      TestStretch stretch = { next, number >> OUTCOME_BITS, number % (1 << OUTCOME_BITS) };
      if (stretch.outcome == TEST_UNKNOWN || stretch.outcome > TEST_FAILED)
        break;
      stretches[found] = stretch;
      found += stretch.outcome != TEST_ABSENT;
      next += stretch.count;
      number = 0;
      shift = 0;
    }
  g_array_set_size (results->stretches, found);
  return shift == 0;
}

PackedTime
time_pack (double seconds)
{
  if (!(seconds >= 0))
    return TIME_UNKNOWN;

  double mantissa = seconds * 1000;
  int exponent = 0;
  for (; mantissa + 0.5 >= MANTISSAS && exponent < MAX_EXPONENT; exponent++)
    mantissa /= 10;
  return 1 + exponent * MANTISSAS + (int)MIN (mantissa + 0.5, MANTISSAS - 1);
}

double
time_unpack (PackedTime time)
{
  if (time == TIME_UNKNOWN)
    return DURATION_UNKNOWN;

  double milliseconds = (time - 1) % MANTISSAS;
  for (int exponent = (time - 1) / MANTISSAS; exponent > 0; exponent--)
    milliseconds *= 10;
  return milliseconds / 1000;
}
