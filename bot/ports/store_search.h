/* What a search reads besides the text of runs. Each walk is one read of the database, so its function may
 * read the store but not write to it. The function returns FALSE to stop, and what it gets is borrowed. */
#pragma once

#include "bot/model/subject.h"
#include "bot/ports/store_runs.h"

typedef gboolean (*SearchRunFunc) (RunId run, const char *job, RunResult result, gpointer data);

/* The runs that the times and job of @filter select, the latest finish first. */
gboolean store_search_runs (Store *store, const RunFilter *filter, SearchRunFunc func, gpointer data,
                            GError **error);

gboolean store_run_has_flakes (Store *store, RunId run, gboolean *out_has_flakes, GError **error);

/* @comment is 0 for the description and -1 for the summary. */
typedef gboolean (*SearchBugFunc) (BugId bug, gint64 comment, const char *text, gpointer data);

/* Each bug's summary and then its comments up to @until; open bugs first, and then the latest change first.
 */
gboolean store_search_bugs (Store *store, gint64 until, SearchBugFunc func, gpointer data, GError **error);

/* [{test}] and [{job}]: up to @limit whose names have @text, in any case of ASCII letters; the shortest
 * first. */
json_object *store_test_names_with (Store *store, const char *text, int limit, GError **error);
json_object *store_job_names_with (Store *store, const char *text, int limit, GError **error);

/* A search reads most pages once, and reusing a few buffers for them is much cheaper than growing the cache.
 * The cache is small from here until the SinglePass is freed. */
typedef struct SinglePass SinglePass;
SinglePass *store_single_pass (Store *store);
void single_pass_free (SinglePass *pass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SinglePass, single_pass_free)
