#include "bot/read/run_files.h"

#include "bot/read/archive.h"
#include "bot/read/file_kind.h"
#include "bot/read/log.h"
#include "bot/read/report.h"
#include "bot/read/run_secrets.h"
#include "bot/read/run_tests.h"
#include "bot/util/error.h"
#include "bot/util/glob.h"

#include <gio/gio.h>

#define MIN_ALLOWANCE ((gint64)64 << 10)

/* A lesser log is not downloaded only to keep a smaller share of it than this. */
#define MAX_DOWNLOAD_RATIO 100

/* What a run's reading has at hand. */
typedef struct
{
  RunReading *request;
  Run *run;
  GPtrArray *files;       /* those of the request, and then those of @members */
  GPtrArray *members;     /* of the archives */
  Spool *spool;           /* holds @members */
  GHashTable *parts;      /* by file */
  const RunFile *summary; /* one that counts failed tests, and shows none */
  RunContent *content;
  gint64 budget; /* that is left */
  int logs_read;
  int logs_cut;
  int logs_left_out;
  const RunFile *over_budget; /* the first log that was cut or left out */
} FilesReading;

/* NULL if no parts are wanted. */
static RunPart *
part_of (FilesReading *reading, const RunFile *file)
{
  if (reading->request->parts == NULL || g_hash_table_contains (reading->parts, file))
    return g_hash_table_lookup (reading->parts, file);

  RunPart *part = run_parts_add (reading->request->parts, file->name);
  part->origin = *file->location != '\0' ? g_canonicalize_filename (file->location, NULL) : g_strdup ("");
  part->checksum = file->version;
  g_hash_table_insert (reading->parts, (gpointer)file, part);
  return part;
}

static void
note (FilesReading *reading, const RunFile *file, const char *problem)
{
  RunPart *part = part_of (reading, file);
  if (part != NULL)
    run_part_add_problem (part, problem);
  run_add_problem (reading->run, "%s: %s", file->name, problem);
}

/* Failures that @file holds may be missing. */
static void
mark_partial (FilesReading *reading, const RunFile *file)
{
  RunPart *part = part_of (reading, file);
  if (part != NULL)
    part->partial = TRUE;
  reading->run->partial = TRUE;
}

/* Passes on a @fault that ends the reading, and notes any other. */
static gboolean
tolerate (FilesReading *reading, const RunFile *file, const GError *fault, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    return FALSE;
  if (error_is (fault, ERROR_TEMPORARY) && !reading->request->last_try)
    return fail_with (error, ERROR_TEMPORARY, "%s", fault->message);
  note (reading, file, fault->message);
  return TRUE;
}

static PackedFile *
open_file (FilesReading *reading, const RunFile *file, GError **error)
{
  if (file->size > FILE_MAX_BYTES)
    return fail_null_with (error, ERROR_TOO_LARGE, FILE_TOO_LARGE);
  if (!file->is_remote)
    return packed_file_open (file, error);

  CiSource *source = reading->request->source;
  g_assert (source != NULL);
  int descriptor = source->download (source, file, error);
  return descriptor >= 0 ? packed_file_new (descriptor) : NULL;
}

static gboolean
unpack (FilesReading *reading, const RunFile *archive, GError **error)
{
  const LogsConfig *config = reading->request->config;
  gboolean is_named = archive->is_named || glob_find_path (config->archives, archive->name) >= 0;
  if (!is_named && reading->request->logs != LOGS_ALL)
    return TRUE;
  if (!is_named && archive->is_remote
      && (archive->size == SIZE_UNKNOWN || archive->size > SMALL_ARCHIVE_BYTES))
    {
      note (reading, archive,
            "not downloaded, as it may be large; if it holds reports or logs, add it to logs.archives");
      return TRUE;
    }

  g_autoptr (GError) fault = NULL;
  part_of (reading, archive);
  if (reading->spool == NULL)
    reading->spool = spool_new (&fault);
  g_autoptr (PackedFile) packed = reading->spool ? open_file (reading, archive, &fault) : NULL;
  if (packed != NULL && archive_unpack (packed, archive, config, reading->spool, reading->members, &fault))
    return TRUE;
  if (is_named || reading->request->lacks_result)
    mark_partial (reading, archive);
  return tolerate (reading, archive, fault, error);
}

static gboolean
unpack_archives (FilesReading *reading, GError **error)
{
  for (guint i = 0; i < reading->files->len; i++)
    {
      guint known = reading->members->len;
      if (run_file_is_archive (reading->files->pdata[i])
          && !unpack (reading, reading->files->pdata[i], error))
        return FALSE;
      for (; known < reading->members->len; known++)
        g_ptr_array_add (reading->files, reading->members->pdata[known]);
    }
  return TRUE;
}

/* Runs hold other XML too, which is passed over in silence. An empty file may have been any report. */
static gboolean
may_be_a_lost_report (const RunFile *file, const ReportTotals *totals)
{
  static char *const names[] = { "*junit*",         "junit*/*",  "TEST-*",      "*test*result*",
                                 "*test*result*/*", "test.xml",  "*-reports/*", "result*",
                                 "report*",         "*-tests_*", NULL };
  return !totals->is_document
         || (!totals->is_companion && (file->is_named || glob_find_path (names, file->name) >= 0));
}

static gboolean
read_report (FilesReading *reading, const RunFile *file, RunTests *tests, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (FileReader) reader = file_reader_of (open_file (reading, file, &fault));
  if (reader == NULL)
    {
      mark_partial (reading, file);
      return tolerate (reading, file, fault, error);
    }

  RunPart *part = part_of (reading, file);
  run_tests_set_file (tests, file->name, part);
  ReportTotals totals = report_read (reader, file->name, run_tests_add, tests);
  g_autofree char *damage = totals.damage;
  reading->request->reports += totals.is_report;
  if (part != NULL && !totals.is_report)
    g_clear_pointer (&part->cases, g_byte_array_unref);
  if (totals.counts_failures)
    reading->summary = file;

  gboolean is_explained = totals.is_report || totals.is_refused;
  if (is_explained ? damage != NULL : may_be_a_lost_report (file, &totals))
    {
      mark_partial (reading, file);
      note (reading, file,
            is_explained ? damage : NOT_JUNIT "; if it is a test report, write it in that format");
    }
  return TRUE;
}

static gboolean
read_tests (FilesReading *reading, RunTests *tests, GError **error)
{
  CiSource *source = reading->request->source;
  if (source != NULL && source->read_tests != NULL)
    {
      static const RunFile parsed = { "testReport" };
      g_autoptr (GError) fault = NULL;
      run_tests_set_file (tests, parsed.name, NULL);
      if (source->read_tests (source, run_tests_add, tests, &fault))
        return TRUE;
      reading->run->partial |= !error_is (fault, ERROR_NOT_FOUND);
      if (!error_is (fault, ERROR_NOT_FOUND) && !tolerate (reading, &parsed, fault, error))
        return FALSE;
    }

  GPtrArray *files = reading->files;
  for (guint i = 0; i < files->len; i++)
    if (run_file_is_report (reading->request->config, files->pdata[i])
        && !read_report (reading, files->pdata[i], tests, error))
      return FALSE;
  return TRUE;
}

/* For searching: a text for each report, with each test's name above why it failed. */
static void
pack_failures (RunContent *content, GPtrArray *failures)
{
  for (guint i = 0; i < failures->len;)
    {
      const char *file = ((Failure *)failures->pdata[i])->file;
      TextPack *pack = text_pack_new (file, TEXT_FAILURE);
      gint64 bytes = 0;
      for (const Failure *failure;
           i < failures->len && g_str_equal ((failure = failures->pdata[i])->file, file); i++)
        {
          text_pack_write_line (pack, failure->test, -1);
          text_pack_write_line (pack, failure->text, -1);
          bytes += strlen (failure->text);
        }
      text_pack_finish (pack);
      run_content_add_text (content, pack, bytes);
    }
}

static RunContent *
finish_tests (RunReading *request, RunTests *tests)
{
  GPtrArray *failures = run_tests_finish (tests, !request->lacks_result);
  for (guint i = 0; i < failures->len; i++)
    request->has_hard_failure |= failure_is_hard (failures->pdata[i]);
  RunContent *content = run_content_new (failures);
  run_content_set_quiet (content, run_tests_steal_quiet (tests));
  pack_failures (content, failures);
  return content;
}

static gboolean
read_failures (FilesReading *reading, GError **error)
{
  g_autoptr (RunTests) tests = run_tests_new (reading->request->config, reading->run);
  if (!read_tests (reading, tests, error))
    return FALSE;

  reading->content = finish_tests (reading->request, tests);
  if (reading->summary != NULL && !reading->request->has_hard_failure)
    {
      mark_partial (reading, reading->summary);
      note (reading, reading->summary,
            "it counts failed tests that no report shows; for TestNG, add its junitreports folder");
    }
  return TRUE;
}

RunContent *
run_files_replay (RunReading *request, GPtrArray *parts, Run *run)
{
  g_autoptr (RunTests) tests = run_tests_new (request->config, run);
  for (guint i = 0; i < parts->len; i++)
    {
      const RunPart *part = parts->pdata[i];
      g_auto (GStrv) problems = g_strsplit (part->problems ? part->problems : "", "\n", -1);
      for (char **problem = problems; *problem != NULL; problem++)
        run_add_problem (run, "%s: %s", part->stored_as, *problem);
      run->partial |= part->partial;
      request->reports += part->cases != NULL;
      if (part->cases != NULL)
        run_tests_replay (tests, part->stored_as, part->cases);
    }
  run_redact (run);
  return finish_tests (request, tests);
}

static gboolean
read_log (FilesReading *reading, const RunFile *file, gint64 allowance, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (FileReader) reader = file_reader_of (open_file (reading, file, &fault));
  if (reader != NULL)
    {
      LogTotals totals;
      part_of (reading, file);
      TextPack *pack = text_pack_new (file->name, TEXT_LOG);
      log_read (reader, allowance, pack, &totals, &fault);
      run_content_add_text (reading->content, pack, totals.kept);
      reading->run->has_logs = TRUE;
      reading->budget -= totals.kept;
      reading->logs_read++;
      reading->logs_cut += totals.cut > 0;
      if (totals.cut > 0 && reading->over_budget == NULL)
        reading->over_budget = file;
      if (totals.has_cut_line)
        note (reading, file, "a line was cut: the limit is 4 MiB");
    }
  return fault == NULL || tolerate (reading, file, fault, error);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  gint64 difference = (*(RunFile *const *)a)->size - (*(RunFile *const *)b)->size;
  return (difference > 0) - (difference < 0);
}

/* The logs of one glob share all but @reserve of the budget. The smallest go first, and leave what they do
 * not need to the others. */
static gboolean
read_log_group (FilesReading *reading, GPtrArray *group, gint64 reserve, GError **error)
{
  gboolean is_first = reading->logs_read == 0;
  g_ptr_array_sort (group, compare_sizes);
  for (guint i = 0; i < group->len; i++)
    {
      const RunFile *file = group->pdata[i];
      gint64 left = reading->budget - reserve;
      gint64 allowance = MIN (left, MAX (left / (group->len - i), MIN_ALLOWANCE));
      if (allowance <= 0 || reading->logs_read == RUN_MAX_LOGS
          || (!is_first && file->is_remote && file->size / MAX_DOWNLOAD_RATIO > allowance))
        {
          reading->logs_left_out++;
          reading->over_budget = reading->over_budget ? reading->over_budget : file;
        }
      else if (!read_log (reading, file, allowance, error))
        return FALSE;
    }
  return TRUE;
}

/* An array for each glob that selects any file, in the globs' order. */
static GPtrArray *
group_logs (const LogsConfig *config, GPtrArray *files)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  while (groups->len <= g_strv_length (config->globs))
    g_ptr_array_add (groups, g_ptr_array_new ());
  for (guint i = 0; i < files->len; i++)
    {
      int rank = run_file_log_rank (config, files->pdata[i]);
      if (rank != NOT_A_LOG)
        g_ptr_array_add (groups->pdata[rank], files->pdata[i]);
    }
  for (guint i = groups->len; i-- > 0;)
    if (((GPtrArray *)groups->pdata[i])->len == 0)
      g_ptr_array_remove_index (groups, i);
  return groups;
}

static gboolean
read_logs (FilesReading *reading, GError **error)
{
  if (reading->request->logs == LOGS_NONE)
    return TRUE;

  g_autoptr (GPtrArray) groups = group_logs (reading->request->config, reading->files);
  guint count = reading->request->logs == LOGS_MAIN ? MIN (groups->len, 1) : groups->len;
  for (guint i = 0; i < count; i++)
    if (!read_log_group (reading, groups->pdata[i], i + 1 < count ? reading->budget / 2 : 0, error))
      return FALSE;

  g_autofree char *problem =
      g_strdup_printf ("logs.budget was reached: %d logs cut in the middle, %d left out", reading->logs_cut,
                       reading->logs_left_out);
  if (reading->over_budget != NULL)
    note (reading, reading->over_budget, problem);
  return TRUE;
}

RunContent *
run_files_read (RunReading *request, Run *run, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (GPtrArray) members = run_files_new ();
  g_autoptr (GHashTable) parts = g_hash_table_new (NULL, NULL);
  FilesReading reading = { request, run, files, members, .parts = parts, .budget = request->config->budget };
  g_ptr_array_extend (files, request->files, NULL, NULL);
  if (files->len >= RUN_MAX_FILES)
    {
      mark_partial (&reading, files->pdata[files->len - 1]);
      note (&reading, files->pdata[files->len - 1],
            "other files were left out: the limit for a run is " G_STRINGIFY (RUN_MAX_FILES));
    }

  if (!unpack_archives (&reading, error) || !read_failures (&reading, error) || !read_logs (&reading, error)
      || g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    g_clear_pointer (&reading.content, run_content_free);
  g_clear_pointer (&reading.spool, spool_free);
  run_redact (run);
  return reading.content;
}

char *
run_files_fingerprint (const LogsConfig *config, const Run *run, GPtrArray *files)
{
  g_autoptr (GString) facts = g_string_new (NULL);
  g_string_printf (facts, "%d %" G_GINT64_FORMAT " %s %s\n", run->result, run->finished,
                   run->payload ? run->payload : "", run->from_payload ? run->from_payload : "");
  run_files_sort (files);
  for (guint i = 0; i < files->len; i++)
    {
      const RunFile *file = files->pdata[i];
      if (run_file_is_read (config, file))
        g_string_append_printf (facts, "%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", file->name,
                                file->size, file->version);
    }
  return g_compute_checksum_for_string (G_CHECKSUM_MD5, facts->str, facts->len);
}

gboolean
run_files_have_top_log (const LogsConfig *config, GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (strchr (((RunFile *)files->pdata[i])->name, '/') == NULL
        && run_file_log_rank (config, files->pdata[i]) != NOT_A_LOG)
      return TRUE;
  return FALSE;
}
