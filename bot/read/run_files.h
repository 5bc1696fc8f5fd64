/* Reads a run's reports and logs into the form in which they are stored. Any thread may do so. */
#pragma once

#include "bot/model/run_part.h"
#include "bot/ports/ci_source.h"
#include "bot/ports/store_collect.h"

#define RUN_MAX_LOGS 1000

/* A larger archive is downloaded only if logs.archives names it. */
#define SMALL_ARCHIVE_BYTES ((gint64)16 << 20)

typedef enum
{
  LOGS_NONE,
  LOGS_MAIN, /* only those of the first glob that selects any */
  LOGS_ALL,
} LogsWanted;

typedef struct
{
  const LogsConfig *config;
  CiSource *source; /* that has just listed the files; NULL if none is remote */
  GPtrArray *files; /* of RunFile */
  LogsWanted logs;
  gboolean last_try;     /* a download that fails for now is given up, like one that is refused */
  gboolean lacks_result; /* the run's result is yet to be inferred */
  GPtrArray *parts;      /* if not NULL, gets a RunPart for each file that is read or refused */

  /* Set by the reading. */
  int reports; /* that could be read, at least in part */
  gboolean has_hard_failure;
} RunReading;

/* A file that is damaged or refused goes into @run's problems, and the rest is still read. @run is redacted.
 * The only errors are a cancellation and a download that is worth trying again. */
RunContent *run_files_read (RunReading *request, Run *run, GError **error);

/* The failures of @parts, an array of RunPart, as if their files were read together. It sets in @request and
 * in
 * @run what run_files_read () does. */
RunContent *run_files_replay (RunReading *request, GPtrArray *parts, Run *run);

/* Changes when @run's outcome does, or any of @files that would be read. It also sorts them. */
char *run_files_fingerprint (const LogsConfig *config, const Run *run, GPtrArray *files);

/* Whether a log lies in the run's own folder. That is the last thing to be uploaded. */
gboolean run_files_have_top_log (const LogsConfig *config, GPtrArray *files);
