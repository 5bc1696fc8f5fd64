/* Reading from a CI system's server, with the source's login. */
#pragma once

#include "bot/config/config.h"

#define REMOTE_MAX_JSON ((gsize)16 << 20)

typedef struct Remote Remote;

/* The login is Basic when the source names a user, and a bearer token otherwise. After a 401, the token is
 * read again. */
Remote *remote_open (const Config *config, const CiConfig *ci, GError **error);
void remote_close (Remote *remote);

/* @label names the request in errors. */
json_object *remote_get_json (Remote *remote, const char *url, const char *label, GError **error);

typedef void (*JsonFunc) (json_object *answer, gpointer data);

/* Lends the answer to @func. Parsed JSON takes ten times the room of its text, so only one such answer is in
 * memory at a time, however many threads ask. */
gboolean remote_use_large_json (Remote *remote, const char *url, const char *label, JsonFunc func,
                                gpointer data, GError **error);

/* An open descriptor of an unnamed temporary file that holds the body, or -1. Only this follows redirects. */
int remote_download (Remote *remote, const char *url, const char *label, GError **error);
