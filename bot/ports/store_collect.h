/* Storing runs, remembering which builds were looked at, and deleting old runs. */
#pragma once

#include "bot/model/test_results.h"
#include "bot/ports/store_text.h"

/* A run's failures and logs, compressed for the store. It needs no Store, so any thread can fill one. */
typedef struct RunContent RunContent;

/* Copies @failures, an array of Failure. */
RunContent *run_content_new (GPtrArray *failures);
void run_content_free (RunContent *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunContent, run_content_free)

/* Takes over @pack, which holds @bytes of text. */
void run_content_add_text (RunContent *content, TextPack *pack, gint64 bytes);

/* Takes over @quiet. Without it, only the run's failures are known. */
void run_content_set_quiet (RunContent *content, QuietCases *quiet);

/* Moves the logs, passes and skips of @from into @content. */
void run_content_take_rest (RunContent *content, RunContent *from);

/* Before compression. */
gint64 run_content_bytes (const RunContent *content);

/* Stores @run in place of any with its job and build, and sets its id. Call it inside a transaction. */
gboolean store_run_add (Store *store, Run *run, RunContent *content, const char *fingerprint, GError **error);

/* {id, source, fingerprint, has_logs} of a stored run, or an empty object. */
json_object *store_run_origin (Store *store, const char *job, const char *build, GError **error);

/* The passing runs of @job that have their logs stored, counted up to @limit. */
gboolean store_count_samples (Store *store, const char *job, gint64 limit, gint64 *out_count, GError **error);

/* Every build of a job's listing that finished after @covered_from and started before @covered_until was
 * seen. */
typedef struct
{
  gint64 id;
  gint64 covered_from;
  gint64 covered_until;
} ListingState;

#define CHECK_NEVER 0
#define CHECK_NEXT_PASS 1

typedef struct
{
  gint64 started;  /* as the listing tells it, or 0 */
  gint64 finished; /* 0 while it runs */
  gint64 check_at; /* when to look at it again */
  gint64 faults;   /* passes in a row that failed to read it */
} BuildState;

/* Creates the listing if it is new. */
gboolean store_listing_get (Store *store, const char *source, const char *listing, ListingState *out_state,
                            GError **error);
gboolean store_listing_set (Store *store, const ListingState *state, GError **error);

/* From each build's key to its BuildState. */
GHashTable *store_builds_get (Store *store, gint64 listing, GError **error);
gboolean store_build_set (Store *store, gint64 listing, const char *key, const BuildState *state, gint64 now,
                          GError **error);

/* Deletes up to @limit runs that finished at or before @cutoff, with all that hangs on them. */
gboolean store_runs_delete (Store *store, gint64 cutoff, int limit, gint64 *out_count, GError **error);

/* Deletes what only the runs up to @cutoff needed. */
gboolean store_runs_tidy (Store *store, gint64 cutoff, GError **error);

/* Some disk space is kept aside, so that runs can be deleted from a full disk. The first gives it up for
 * that, and the second takes it again as far as there is room. */
void store_reserve_spend (Store *store);
void store_reserve_fill (Store *store);

/* Gives up to @max_bytes of unused space back to the file system. */
gboolean store_shrink (Store *store, gint64 max_bytes, gint64 *out_bytes, GError **error);
