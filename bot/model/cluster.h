/* Failures with one cause and no bug. */
#pragma once

#include "bot/model/link.h"

#define CLUSTER_INFRASTRUCTURE "infrastructure"
#define CLUSTER_IGNORED "ignored"

/* Owns its strings. The counts and times are of the runs in the window that was asked for. */
typedef struct
{
  char *id;        /* such as c4f09a1b; it never changes, and still works after a merge */
  char *title;     /* one short line */
  char *signature; /* the masked line that its failures share */
  char *sample;    /* that line as one run printed it: quote this in a bug */
  char *test;      /* the test that failed first, or NULL */
  char *mark;      /* NULL, CLUSTER_INFRASTRUCTURE or CLUSTER_IGNORED; a marked cluster gets no bug */
  char *cause;     /* the masked log line that its runs start with; only where a function says so */
  char *marked_by;
  char *mark_reason;
  int runs;
  int jobs;
  gint64 first_seen;
  gint64 last_seen;
} Cluster;

void cluster_free (Cluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Cluster, cluster_free)

/* The caller owns it. */
json_object *cluster_to_json (const Cluster *cluster);

/* A bug that resembles a cluster's failures, but not enough to link. It may be restricted. */
typedef struct
{
  BugId bug;
  double confidence;
} NearMiss;
