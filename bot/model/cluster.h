/* Failures with one cause and no bug. */
#pragma once

#include "bot/model/count.h"
#include "bot/model/link.h"

#define CLUSTER_INFRASTRUCTURE "infrastructure"
#define CLUSTER_IGNORED "ignored"

/* Why a cluster has joined another. */
#define MERGED_BY_VALUES "values"    /* they differ in a value that varies from run to run */
#define MERGED_BY_STREAK "streak"    /* they differ in a value, and the test did not pass in between */
#define MERGED_BY_CAUSE "cause"      /* the same unusual fault comes first in their logs */
#define MERGED_BY_ONSET "onset"      /* one message with other names in it, from the same day on */
#define MERGED_BY_COMPANY "together" /* they strike together */
#define MERGED_AS_FORMER "former"    /* an earlier release had its runs under the other id */

/* Owns its strings. The counts and times are of the runs in the window that was asked for. */
typedef struct
{
  char *id;           /* such as c4f09a1b; it never changes, and still works after a merge */
  char *title;        /* one short line */
  char *signature;    /* the normalised cause that its failures share */
  char *sample;       /* that line as one run printed it: quote this in a bug */
  char *test;         /* the test that failed first, or NULL */
  char *mark;         /* NULL, CLUSTER_INFRASTRUCTURE or CLUSTER_IGNORED; a marked cluster gets no bug */
  char *cause;        /* the normalised log line that its runs start with; only where a function says so */
  char *exemplar;     /* the failure that founded it; likewise, as are the next three */
  char *template;     /* shared by clusters that differ only in their values */
  char *merge_reason; /* NULL unless it has joined another */
  char *apart;        /* shared by clusters that a person has parted */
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

/* Adds @miss to @misses if it is among the best few bugs; offer the best first. A bug that only resembles a
 * log line comes with the cluster's runs that are @printing it, and needs most of them. Otherwise that is
 * NULL. */
void near_misses_offer (GArray *misses, NearMiss miss, const Count *printing);
