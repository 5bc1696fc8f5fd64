/* A cluster's title: one short line that a person recognises the fault by. */
#pragma once

#include "bot/text/fault.h"

#define TITLE_LENGTH 110 /* characters */

/* The cause as printed, after the crashed function or the test where it says little by itself. What differs
 * in
 * @other, which is the same failure in another run or NULL, is left out. Empty if @fault has neither words
 * nor a test. The caller frees it. */
char *title_of_fault (const Fault *fault, const Fault *other);
