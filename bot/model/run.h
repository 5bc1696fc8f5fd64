/* One finished run of a CI job. */
#pragma once

#include "bot/util/json.h"

/* Never reused, and higher for whatever was stored later. A run whose files arrive late is deleted and stored
 * again under a new id, so "ids above N" is all that is new; its job and build stay the same. 0 means no run.
 */
typedef gint64 RunId;

typedef enum
{
  RUN_SUCCESS,
  RUN_FAILURE,
  RUN_ABORTED, /* stopped from outside: says nothing about the product */
  RUN_ERROR,   /* the CI system could not run or finish it */
} RunResult;

typedef enum
{
  RUN_PERIODIC,
  RUN_POSTSUBMIT,
  RUN_PRESUBMIT, /* tests unmerged code, so its failures say little about a payload */
  RUN_AGGREGATE, /* summarises other runs, so counting it counts them twice */
} RunKind;

/* The keys that the default rules give. A site's rules and Jenkins parameters may add others. */
#define VARIANT_RELEASE "release"
#define VARIANT_FROM_RELEASE "from_release"
#define VARIANT_PLATFORM "platform"
#define VARIANT_NETWORK "network"
#define VARIANT_ARCHITECTURE "architecture"
#define VARIANT_TOPOLOGY "topology"
#define VARIANT_UPGRADE "upgrade"

/* Owns all its members. Only @source, @job, @build and @variants are never NULL. */
typedef struct
{
  RunId id;
  char *source; /* the CI source's name */
  char *job;    /* may contain slashes */
  char *build;  /* the CI system's id, unique in the job */
  char *url;    /* its page, http or https */
  RunKind kind;
  RunResult result;
  gint64 started;
  gint64 finished;
  char *payload;         /* the tag under test; where there are no payloads, the tested commit */
  char *from_payload;    /* what an upgrade started from */
  char *repository;      /* set only when @payload is a commit: its repository's URL, or org/name */
  char *branch;          /* that was tested; for a pull request, the one that it merges into */
  gint64 pull_request;   /* its number, or 0 */
  json_object *variants; /* an object of strings; a variant that is not known is absent */
  int tests;             /* different tests that ran */
  gboolean has_logs;     /* its logs were stored, which for passing runs is true of a sample */
  gboolean partial;      /* a report was damaged or could not be read: failures may be missing */
  char *problems;        /* what was damaged, refused or cut, one a line */
} Run;

Run *run_new (const char *source, const char *job, const char *build);
void run_free (Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Run, run_free)

/* Borrowed, or NULL. */
const char *run_variant (const Run *run, const char *key);

/* Whether a run upgrades, given its VARIANT_UPGRADE and the version that it started @from. Both may be NULL.
 */
gboolean is_upgrade (const char *kind, const char *from);

/* In seconds; 0 when the start is not known. */
gint64 run_duration (const Run *run);

/* Pages and comments link to it, so anything but a valid http or https URL is refused, and a login in it is
 * dropped. @url may be NULL. */
gboolean run_set_url (Run *run, const char *url);

/* The same problem is added once, and past 4 KiB of them one line stands for the rest. */
void run_add_problem (Run *run, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The run as commands show it: `id` is @build, and `name` is JOB/BUILD. The caller owns it. */
json_object *run_to_json (const Run *run);

/* The names in the database and in JSON. Parsing ignores letter case and accepts NULL. */
const char *run_result_name (RunResult result);
gboolean run_result_parse (const char *name, RunResult *out_result);
const char *run_kind_name (RunKind kind);
gboolean run_kind_parse (const char *name, RunKind *out_kind);
