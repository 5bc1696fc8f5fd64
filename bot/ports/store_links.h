/* Which runs count toward which bugs and clusters. What is returned belongs to the caller, and arrays free
 * their elements. Restricted bugs are included. */
#pragma once

#include "bot/model/cluster.h"
#include "bot/model/link.h"
#include "bot/ports/store.h"

/* A member left at 0 or NULL selects everything. */
typedef struct
{
  gint64 since; /* runs that finished after this */
  gint64 until; /* and at or before this: pass Bot.now */
  const char *release;
  const char *job; /* a name or a glob */
  int limit;
} LinkFilter;

/* An array of Link, one for each run of @subject, the latest finish first. */
GPtrArray *store_subject_links (Store *store, Subject subject, const LinkFilter *filter, GError **error);

/* An array of Link: the run's bugs by number, then its clusters. */
GPtrArray *store_run_links (Store *store, RunId run, GError **error);

typedef struct
{
  Subject subject; /* its cluster id belongs to this struct */
  int runs;

  /* Only from store_subjects_rank (). */
  int jobs;
  gint64 first_seen;
  gint64 last_seen;
} SubjectTally;

/* Grows whenever a link or a cluster's run comes or goes, retention included. */
gboolean store_links_revision (Store *store, gint64 *out_revision, GError **error);

/* An array of SubjectTally for the bugs and clusters whose runs changed after @revision, with their runs of
 * all time, which may now be none. Pass 0 for all. It reads no runs. */
GPtrArray *store_subjects_changed (Store *store, gint64 revision, GError **error);

/* An array of SubjectTally for the bugs, or else the clusters, with runs in @filter; most runs first. */
GPtrArray *store_subjects_rank (Store *store, gboolean bugs, const LinkFilter *filter, GError **error);

typedef struct
{
  BugId bug;
  int runs; /* that both have */
} BugOverlap;

/* An array of BugOverlap for the bugs that share runs with @subject, most runs first. */
GArray *store_subject_overlaps (Store *store, Subject subject, gint64 until, GError **error);

/* An array of UnusualLine in time order across the run's logs. Lines with no time come last. */
GPtrArray *store_run_unusual_lines (Store *store, RunId run, GError **error);

/* What bot/match/clusters/shared_lines.h works from. Both give an array of UnusualLine, the commonest first
 * and each as in the latest run: all that @share of the examined runs print, and a few dozen of the rest. The
 * first examines @subject's latest runs with logs, for lines that mostly they print. The second examines
 * those that failed for @cluster alone, for faults outside the console. */
GPtrArray *store_subject_lines (Store *store, Subject subject, gint64 until, double share, GError **error);
GPtrArray *store_cluster_fault_lines (Store *store, const char *cluster, double share, GError **error);

/* An array of Cluster with runs in @filter, marked ones included; most runs first. */
GPtrArray *store_clusters_list (Store *store, const LinkFilter *filter, GError **error);

/* ERROR_NOT_FOUND when there is none. The id of a merged cluster gives the one that took it over. */
Cluster *store_cluster_get (Store *store, const char *id, gint64 until, GError **error);

/* An array of NearMiss, best first: for its failures, and for log lines that most of its runs print. Without
 * bugs that a person has unlinked from the cluster. */
GArray *store_cluster_near_misses (Store *store, const char *id, GError **error);

/* [{kind, pull_request, has_cause, others}] for its latest @runs. `others` are the keys of the run's other
 * subjects. */
json_object *store_cluster_company (Store *store, const char *id, int runs, GError **error);

/* Of the latest @runs of each job that it strikes, those that it spared, and how many have another subject.
 */
gboolean store_cluster_spared_runs (Store *store, const char *id, int runs, Count *out_count, GError **error);

/* Notes every bug's links, before the runs are judged again. @last_rejudged is from the time before, or 0. */
gboolean store_links_remember (Store *store, RunId last_rejudged, GError **error);

/* Whether @subject has no run after @last_rejudged, and is a cluster or a bug whose links have changed since.
 */
gboolean store_subject_only_rejudged (Store *store, Subject subject, RunId last_rejudged, gboolean *out_only,
                                      GError **error);

/* [{bug, runs}]: the bugs that now have the failures which the cluster had before they were judged again. */
json_object *store_cluster_successors (Store *store, const char *id, GError **error);

/* Record that a rule hit a run, from @hit's run, rule, bug, signature, file, line, time and text; or forget
 * all of a rule's hits. The links follow at the next triage_settle (), which `match_runs` ends with. */
gboolean store_rule_hit_add (Store *store, const Link *hit, GError **error);
gboolean store_rule_hits_remove (Store *store, gint64 rule, GError **error);
