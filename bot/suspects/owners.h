/* Which component owns a repository, a namespace, an operator or a test. The configuration wins over the
 * OWNERS files that syncs have read. Every string returned is borrowed from the Owners; NULL means nobody. */
#pragma once

#include "bot/config/config.h"

typedef struct Owners Owners;

/* Borrows @config. */
Owners *owners_new (const Config *config);
void owners_free (Owners *owners);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Owners, owners_free)

/* Notes the @component, which may be NULL, that a repository's OWNERS file names. */
void owners_add_repository (Owners *owners, const char *url, const char *component);

/* @repository is a URL or "org/name". */
const char *owners_of_repository (const Owners *owners, const char *repository);

/* From a component's `tests` patterns, else from one of `suspects.component_tags`. A tag may name a component
 * that neither the configuration nor the tracker has: check before writing it. */
const char *owners_of_test (Owners *owners, const char *test);

typedef enum
{
  MENTION_NAMESPACE,
  MENTION_OPERATOR,   /* "clusteroperator/dns", "Cluster operator dns", "dns-operator" */
  MENTION_REPOSITORY, /* "org/name", as in a stack trace */
  MENTION_TEST,       /* not from owners_mentioned(): for callers that add a test's owner to its list */
} MentionKind;

typedef struct
{
  const char *component;
  MentionKind kind;
  const char *name; /* the namespace, operator or repository */
} OwnerMention;

/* What @text names (OwnerMention), each name once, in order of appearance. Only whole names count:
 * openshift-dns is not found in openshift-dns-operator. */
GArray *owners_mentioned (const Owners *owners, const char *text);
