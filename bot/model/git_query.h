/* What measuring needs from git and the store lacks. bot/facts asks, and bot/collect/git_facts.h answers by
 * filling the store. */
#pragma once

#include <glib.h>

/* These numbers are stored. */
typedef enum
{
  ASK_RANGE,     /* the changes from @base to @subject */
  ASK_DIFF,      /* of the commit @subject */
  ASK_ANCESTRY,  /* which shipped commits contain the commit @subject */
  ASK_CHANGE,    /* the change that a person names with @subject, from change_ref_format() */
  ASK_MIRRORED,  /* the same, where it is no reason to fetch */
  ASK_MERGE,     /* whether the pull request @subject has merged by now */
  ASK_PATCH_IDS, /* of the stored changes that may be copies of the commit @subject */
} GitQueryKind;

typedef struct
{
  GitQueryKind kind;
  const char *repository;
  const char *subject;
  const char *base; /* NULL except for a range */
  GError *problem;  /* why git could not answer */
} GitQuery;

/* The queries of one piece of work, each once, in the order of asking. */
typedef struct
{
  GPtrArray *list; /* GitQuery */
  GHashTable *by_key;
  GStringChunk *strings;
} GitQueries;

GitQueries *git_queries_new (void);
void git_queries_free (GitQueries *queries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GitQueries, git_queries_free)

/* Queues a copy of @query, unless it is queued. Gives why the answer is lacking: the problem that git had, or
 * that it is yet to be tried. That is borrowed. With NULL for @queries, nothing is queued. */
const GError *git_queries_ask (GitQueries *queries, GitQuery query);
