/* Whether what a person wrote, and did not paste, tells of a failure. */
#pragma once

#include "bot/text/same.h"

/* A person's sentence may hold all of our cause. */
Comparison fault_compare_prose (const Fault *ours, const Line *sentence, Tie tie);

/* For "NullPointerException in Cart.total": it is @ours if that says no more than its exception and its
 * innermost function do. */
Comparison fault_find_mention (const Fault *ours, const Line *sentence);

/* For a line that reads like a sentence: it was pasted after all if @ours prints it word for word. */
Comparison fault_find_line (const Fault *ours, const Line *line, Tie tie);

/* Whether a person's @sentence gives a value that the cause of @fault has too. */
gboolean fault_has_value_of (const Fault *fault, const Line *sentence);
