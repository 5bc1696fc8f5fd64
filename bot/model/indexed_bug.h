/* What matching keeps of each bug, so that it can find the few that are worth reading. */
#pragma once

#include "bot/model/subject.h"

typedef struct
{
  BugId id;
  BugId original; /* of a duplicate; otherwise 0 */
  BugId clone_of;
  gint64 created;
  gint64 closed; /* 0 while it is open */
  gint64 lines;  /* of text */
} IndexedBug;

/* A link to a CI search in a bug's comment. Owns its strings. */
typedef struct
{
  BugId bug;
  int comment;
  gint64 created; /* when the comment was */
  char *regex;
  char *jobs; /* the regex that limits its jobs, or NULL */
  char *url;
} SearchLink;

void search_link_free (SearchLink *link);
