/* Slack's request signing, version 0. */
#pragma once

#include <glib.h>

/* Whether @signature is Slack's for @body at @timestamp, and that is within five minutes of @now.
 * @timestamp and @signature are the headers' text, or NULL. */
gboolean slack_signature_is_valid (const char *secret, const char *timestamp, const char *signature,
                                   const GString *body, gint64 now);
