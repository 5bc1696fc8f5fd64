/* A file of a run, before it is read. */
#pragma once

#include "bot/util/spool.h"

#define RUN_MAX_FILES 100000
#define SIZE_UNKNOWN (-1)

/* What a look inside a file has shown, whatever its name. */
typedef enum
{
  CONTENT_UNKNOWN,
  CONTENT_REPORT,
  CONTENT_REPORT_AND_LOG,
  CONTENT_ARCHIVE,
} FileContent;

typedef struct
{
  char *name;     /* its path under the run */
  char *location; /* a path on this machine, or what the source needs to download it */
  gboolean is_remote;
  gboolean is_named; /* a person asked for this very file, so it is read whatever the globs say */
  FileContent content;
  gint64 size;    /* as stored, so perhaps compressed; or SIZE_UNKNOWN */
  gint64 version; /* changes when the file is replaced */
  const Spool
      *spool; /* if set, its bytes lie there from @offset, and @location only says where they came from */
  gint64 offset;
  int depth;        /* the archives around it */
  gsize inner_name; /* where its path in the innermost one starts in @name */
} RunFile;

/* An empty array of RunFile. */
GPtrArray *run_files_new (void);

/* Lends the new element for more facts. */
RunFile *run_files_add (GPtrArray *files, const char *name, const char *location, gint64 size);

/* Adds the file at @path under @name; or if it is a folder, all below it, with @name and a slash before each
 * unless that is empty. Links are followed, unless they lead to a folder in or around @path. */
gboolean run_files_add_path (GPtrArray *files, const char *path, const char *name, GError **error);

/* For the second or a later file of one name: junit-2.xml. The caller frees it. */
char *run_file_numbered_name (const char *name, guint number);

/* By name. */
void run_files_sort (GPtrArray *files);
