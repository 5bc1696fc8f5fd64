/* A CI system that runs are read from. One CiSource serves one thread at a time; a pass opens several. */
#pragma once

#include "bot/config/config.h"
#include "bot/model/run_file.h"
#include "bot/model/test_case.h"

/* A build as a listing shows it. */
typedef struct
{
  char *key; /* unique in its listing, and enough for the source to find the build again */
  char *job; /* the listed job, or one configuration of it */
  char *id;
  gint64 started; /* if the listing tells, or 0 */
  gboolean is_running;
} CiBuild;

/* An empty array of CiBuild. */
GPtrArray *ci_builds_new (void);
CiBuild *ci_builds_add (GPtrArray *builds, const char *key, const char *job, const char *id);

/* A listing may leave out the builds that started before either time. */
typedef struct
{
  gint64 since;
  gint64 resume; /* 0 unless earlier listings gave start times that proved right */
} CiWindow;

typedef struct CiSource CiSource;

struct CiSource
{
  gboolean is_remote;
  guint page_size; /* builds that one request lists */

  /* An array of the job listings that the configuration selects, as texts that list_builds () takes. A
   * folder of jobs that cannot be read goes into the object @unlisted, with the reason. */
  GPtrArray *(*list_jobs) (CiSource *source, json_object *unlisted, GError **error);

  /* An array of CiBuild, the newest first. */
  GPtrArray *(*list_builds) (CiSource *source, const char *listing, CiWindow window, GError **error);

  /* Fills in @run, whose finish stays 0 while the build is running at @now.
   * Sets @out_provisional when the source may yet replace this outcome. */
  gboolean (*read_run) (CiSource *source, const char *listing, const CiBuild *build, gint64 now, Run *run,
                        gboolean *out_provisional, GError **error);

  /* Adds the RunFiles of the run that was read last, and may complete @run from them. */
  gboolean (*list_files) (CiSource *source, Run *run, GPtrArray *files, GError **error);

  /* Gives the cases of the run that was read last, where the source has parsed them itself.
   * ERROR_NOT_FOUND means that its JUnit files are to be read. May be NULL. */
  gboolean (*read_tests) (CiSource *source, TestCaseFunc func, gpointer data, GError **error);

  /* An open descriptor of a temporary copy of a remote @file, or -1. */
  int (*download) (CiSource *source, const RunFile *file, GError **error);

  void (*close) (CiSource *source);
};

/* Sends no request. @config must outlast the source. */
CiSource *ci_source_open (const Config *config, const CiConfig *ci, GError **error);
void ci_source_close (CiSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CiSource, ci_source_close)

/* Fills in @run from the metadata files that a CI system left in a local @folder, if there are any. */
void ci_describe_folder (const char *folder, Run *run);

/* The same for an array of RunFile that are not remote. */
void ci_describe_files (GPtrArray *files, Run *run);
