/* A file of a run, before it is read. */
#pragma once

#include <glib.h>

#define RUN_MAX_FILES 100000
#define SIZE_UNKNOWN (-1)

typedef struct
{
  char *name;     /* its path under the run */
  char *location; /* a path on this machine, or what the source needs to download it */
  gboolean is_remote;
  gboolean is_named;  /* a person asked for this very file, so it is read whatever the globs say */
  gboolean is_report; /* its content shows that it is JUnit, whatever its name */
  gint64 size;        /* as stored, so perhaps compressed; or SIZE_UNKNOWN */
  gint64 version;     /* changes when the file is replaced */
} RunFile;

/* An empty array of RunFile. */
GPtrArray *run_files_new (void);

/* Lends the new element for more facts. */
RunFile *run_files_add (GPtrArray *files, const char *name, const char *location, gint64 size);

/* Adds the file at @path under @name; or if it is a folder, all below it, with @name and a slash before each
 * unless that is empty. Links to folders inside it are not followed. */
gboolean run_files_add_path (GPtrArray *files, const char *path, const char *name, GError **error);

/* By name. */
void run_files_sort (GPtrArray *files);
