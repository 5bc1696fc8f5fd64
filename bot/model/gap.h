/* A gap: something that could not be read from git, so that an answer may be incomplete. */
#pragma once

#include "bot/util/json.h"

typedef struct
{
  char *repository; /* org/name; NULL for a whole payload */
  char *reason;
} Gap;

/* An empty array of Gap. */
GArray *gaps_new (void);

/* Adds a gap, unless @repository, a URL or NULL, has one. */
void gaps_add (GArray *gaps, const char *repository, const char *reason);

/* [{repo, reason}] */
json_object *gaps_to_json (const GArray *gaps);
