#include "bot/read/file_kind.h"

#include "bot/read/report.h"
#include "bot/util/glob.h"

#define TAR_MAGIC_OFFSET 257

/* A zip file that lies in a folder under another extension is a package or a document, such as a jar. */
static gboolean
starts_like_archive (const RunFile *file, const GString *start)
{
  static char *const with_extension[] = { "*.*", NULL };
  if (g_str_has_prefix (start->str, "PK\3\4"))
    return file->is_named || glob_find_path (with_extension, file->name) < 0;
  return g_str_has_prefix (start->str, "7z\xBC\xAF")
         || (start->len > TAR_MAGIC_OFFSET && g_str_has_prefix (start->str + TAR_MAGIC_OFFSET, "ustar"));
}

void
run_file_recognise (RunFile *file)
{
  /* For XML, logs.reports has the last word. */
  static char *const xml[] = { "*.xml", NULL };
  if (run_file_is_archive (file) || (!file->is_named && glob_find_path (xml, file->name) >= 0))
    return;

  g_autoptr (FileReader) reader = file_reader_of (packed_file_open (file, NULL));
  const GString *start = reader ? file_reader_next (reader, NULL) : NULL;
  if (start == NULL)
    return;
  if (starts_like_archive (file, start))
    file->content = CONTENT_ARCHIVE;
  else
    file->content = report_recognise (file->name, start->str);

  /* JSON that was asked for and is no report is still a log, even if it has a report's name. */
  if (file->is_named && file->content == CONTENT_UNKNOWN && *start->str == '{'
      && strstr (file->name, ".json") != NULL)
    file->content = CONTENT_REPORT_AND_LOG;
}

gboolean
run_file_is_archive (const RunFile *file)
{
  static char *const names[] = { "*.zip", "*.tar",  "*.tgz", "*.txz", "*.tzst",
                                 "*.tbz", "*.tbz2", "*.7z",  "*.rar", NULL };
  return file->content == CONTENT_ARCHIVE || glob_find_path (names, file->name) >= 0;
}

/* A glob that starts with a slash also matches from the top of an archive. */
static int
find_glob (char *const *globs, const RunFile *file)
{
  int found = glob_find_path (globs, file->name);
  return found < 0 && file->inner_name > 0 ? glob_find_path (globs, file->name + file->inner_name) : found;
}

gboolean
run_file_is_report (const LogsConfig *config, const RunFile *file)
{
  return file->content == CONTENT_REPORT || file->content == CONTENT_REPORT_AND_LOG
         || (find_glob (config->reports, file) >= 0 && !run_file_is_archive (file));
}

int
run_file_log_rank (const LogsConfig *config, const RunFile *file)
{
  if (run_file_is_archive (file)
      || (run_file_is_report (config, file) && file->content != CONTENT_REPORT_AND_LOG))
    return NOT_A_LOG;
  return file->is_named ? 0 : find_glob (config->globs, file);
}

gboolean
run_file_is_read (const LogsConfig *config, const RunFile *file)
{
  return run_file_is_report (config, file) || run_file_log_rank (config, file) != NOT_A_LOG
         || run_file_is_archive (file);
}
