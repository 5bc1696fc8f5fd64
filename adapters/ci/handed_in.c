/* Prow's metadata among files that were pushed, and so lie in no folder. */
#include "adapters/prow/metadata.h"
#include "bot/util/error.h"

typedef struct
{
  Bucket bucket;
  GPtrArray *files;
} HandedIn;

static FileReader *
read_file (Bucket *bucket, const char *name, GError **error)
{
  GPtrArray *files = ((HandedIn *)bucket)->files;
  for (guint i = 0; i < files->len; i++)
    if (g_str_equal (((RunFile *)files->pdata[i])->name, name))
      return file_reader_of (packed_file_open (files->pdata[i], error));
  return fail_null_with (error, ERROR_NOT_FOUND, "there is no %s", name);
}

void
ci_describe_files (GPtrArray *files, Run *run)
{
  gboolean provisional;
  HandedIn handed_in = { { .read = read_file }, files };
  metadata_read (&handed_in.bucket, "", run, &provisional, NULL);
}
