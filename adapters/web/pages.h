/* The dashboard. The service calls it for every GET and HEAD that no other route takes, after the login, from
 * many threads at once, each with its own Bot. The service adds the security headers. Its content security
 * policy allows inline styles and SVG, images from this host or data: URLs, and forms that submit to this
 * host; it allows no script. */
#pragma once

#include "bot/bot.h"

typedef struct
{
  int status;               /* HTTP's */
  const char *content_type; /* static */
  GBytes *body;             /* the caller frees it */
  char *location;           /* for a redirect, else NULL; the caller frees it */
} Page;

/* @path is decoded and starts with a slash. @query maps decoded names to values. Both are valid UTF-8.
 * Every outcome is a page: an unknown path gives one with status 404, a failure one with 500. */
Page pages_render (Bot *bot, const char *path, GHashTable *query);
