/* Storing a run from files that were handed in, by `ingest` or through the API. */
#pragma once

#include "bot/bot.h"
#include "bot/model/run.h"
#include "bot/model/run_file.h"

#define INGEST_SOURCE "ingest"
#define INGEST_MAX_NAME 500 /* bytes in a job, a build id, a payload or a variant */

/* Only @job and either @paths or @files are needed. What is left at NULL or 0 comes from Prow's metadata
 * files if they are among the files, then from an earlier part of the run, and otherwise as noted. */
typedef struct
{
  char *const *paths; /* the files and folders of one run */
  GPtrArray *files;   /* of RunFile */
  const char *job;
  const char *build;  /* a digest of the files */
  const char *result; /* failure if a test failed, error if a report is damaged, else success */
  const char *kind;   /* periodic */
  const char *url;
  const char *payload;
  const char *from_payload;
  const char *repository;
  const char *commit; /* in place of @payload */
  const char *branch;
  const char *pull_request;
  gint64 started;
  gint64 finished;       /* now */
  json_object *variants; /* an object of texts; the rules add the others */
} Ingest;

typedef enum
{
  INGEST_STORED,
  INGEST_UPDATED,   /* it was added to a run of that job and build */
  INGEST_UNCHANGED, /* that run was stored from the same files */
} IngestOutcome;

/* Fills @request's texts from the options of `ingest` in @fields, from which they are borrowed, and its
 * variants, which must be an object, from the NAME=VALUE texts of `variant`. */
gboolean ingest_read_fields (json_object *fields, Ingest *request, GError **error);

/* Gives the stored run, with its id. What is wrong with @request is ERROR_USAGE. */
Run *ingest_run (Bot *bot, const Ingest *request, IngestOutcome *out_outcome, GError **error);
