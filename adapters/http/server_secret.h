/* Checks of what a caller presents against a secret, in time that does not depend on where they differ. */
#pragma once

#include <glib.h>

/* FALSE when either is NULL or empty. */
gboolean secret_equal (const char *presented, const char *secret);

/* HMAC-SHA256 in lower-case hex. The caller frees it. */
char *secret_sign (const char *secret, const char *message, gsize size);

/* 256 random bits in hex. The caller frees it. */
char *secret_new (void);
