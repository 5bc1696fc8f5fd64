/* People paste the telling part of a long message, such as two lines of its diff, without its first line. */
#pragma once

#include "bot/text/same.h"

/* Compares @pasted (Line), a comment on a bug, line by line and to the letter. It is SAME_FAILURE if @ours
 * printed all of its output, and that is particular enough for the @tie. With TIE_TEST, it may also be
 * SAME_BUT_VALUES, and has other_cause if some of the output is much like the cause and yet not printed. */
Comparison fault_compare_fragment (const Fault *ours, const GPtrArray *pasted, Tie tie);
