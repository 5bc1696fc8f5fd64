/* Where Prow's results lie: a bucket of Google Cloud Storage, or a folder with the same layout.
 * Names are paths under the source's url, with no slash at either end. */
#pragma once

#include "bot/ports/ci_source.h"
#include "bot/read/file_reader.h"

typedef struct Bucket Bucket;

struct Bucket
{
  /* Adds the names of what lies directly in @folder, if that exists. It may leave out those that do not start
   * with @prefix, and those that sort before @from. Either may be empty. */
  gboolean (*list) (Bucket *bucket, const char *folder, const char *prefix, const char *from,
                    GPtrArray *names, GError **error);

  /* Adds a RunFile for everything below @folder. */
  gboolean (*list_files) (Bucket *bucket, const char *folder, GPtrArray *files, GError **error);

  /* ERROR_NOT_FOUND when there is no such file. */
  FileReader *(*read) (Bucket *bucket, const char *name, GError **error);

  /* As in CiSource. NULL for a folder. */
  int (*download) (Bucket *bucket, const RunFile *file, GError **error);

  void (*close) (Bucket *bucket);
};

Bucket *bucket_open_folder (const char *path);
Bucket *bucket_open_gcs (const Config *config, const CiConfig *ci, GError **error);

/* The bucket's name and any folder after it, out of a source's @url. Borrowed; NULL for a local folder. */
const char *bucket_path_of_url (const char *url);
