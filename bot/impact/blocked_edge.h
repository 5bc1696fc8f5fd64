/* A draft of the file that declares a risk in an update graph's data. */
#pragma once

#include "bot/config/impact.h"
#include "bot/measure/scope.h"
#include "bot/model/subject.h"

/* What the draft is made from. It borrows everything. */
typedef struct
{
  BugId bug;
  const char *summary;
  const char *url; /* the bug's page, or NULL */
  const Scope *scope;
  GStrv from_releases;        /* that the upgrades in scope start from */
  const char *first_affected; /* the first and last payload of the rate; NULL when no run matched */
  const char *last_affected;
  const char *fixed_in;      /* the first final version with the fix, or NULL */
  const GPtrArray *payloads; /* of Payload, among which the last affected release is looked for */

  /* What a person gave instead, or NULL. */
  const char *given_to;
  const char *given_url;
} EdgeFacts;

typedef struct
{
  char *file;
  char *name;
  char *from;                    /* a regular expression */
  char *promql;                  /* NULL for every cluster */
  GPtrArray *unmatched_variants; /* those of the scope that have no query */

  /* Borrowed from the facts. */
  const char *to;       /* NULL when only nightlies are known to be affected */
  const char *url;      /* NULL without an https one */
  const char *fixed_in; /* NULL unless it is later than @to */
} BlockedEdge;

/* ERROR_USAGE when no affected version is known, or what a person gave cannot be used. */
BlockedEdge *blocked_edge_draft (const ImpactConfig *config, const EdgeFacts *facts, GError **error);
void blocked_edge_free (BlockedEdge *edge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BlockedEdge, blocked_edge_free)
