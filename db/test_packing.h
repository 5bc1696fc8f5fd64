/* The stored forms of a run's results. */
#pragma once

#include "bot/model/test_results.h"

/* One zstd frame of LEB128 numbers, each `count << 3 | outcome`, that cover the ids from 0 upward. */
GBytes *outcomes_pack (const TestResults *results);

/* Replaces the stretches of @results. FALSE if the frame is damaged. */
gboolean outcomes_unpack (gconstpointer frame, gsize size, TestResults *results);

/* Milliseconds to four digits, and a power of ten. A run's times are one of these, little-endian, for each
 * test that passed, by id. */
typedef guint16 PackedTime;
#define TIME_UNKNOWN 0

/* The longer time is the greater number. */
PackedTime time_pack (double seconds);
double time_unpack (PackedTime time);
