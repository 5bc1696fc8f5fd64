/* The text of a failure's element, as producers dress it. */
#pragma once

#include <glib.h>

/* Cuts @body down, in place, to the error that the test threw, if Node's runner wrapped that in its own. */
gboolean reason_unwrap (char *body);

/* Whether @body has the @message, which some producers cut short. */
gboolean reason_repeats (const char *body, const char *message);

/* FALSE if @body is empty, or says only that a process failed. */
gboolean reason_says_why (const char *body);
