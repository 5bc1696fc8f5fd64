/* The dashboard. The service calls it for every request that no other route takes, after the login, from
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

typedef struct
{
  const char *path;   /* decoded, valid UTF-8, and starting with a slash */
  GHashTable *query;  /* decoded names to values, valid UTF-8 */
  const char *secret; /* signs the forms */
  gboolean may_write; /* whether Bot.actor gets forms in place of commands to type */
} PageRequest;

/* Every outcome is a page: an unknown path gives one with status 404, a failure one with 500. */
Page pages_render (Bot *bot, const PageRequest *request);

/* Runs the form in @body, which a page posts to its own address, and redirects to that page with a notice.
 * A refusal gives the page itself, with the reason and a status of 400 or more. */
Page pages_submit (Bot *bot, const PageRequest *request, const GString *body);
