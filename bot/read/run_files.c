#include "bot/read/run_files.h"

#include "bot/read/log.h"
#include "bot/read/report.h"
#include "bot/read/run_tests.h"
#include "bot/util/error.h"
#include "bot/util/glob.h"

#include <gio/gio.h>

#define NOT_A_LOG (-1)
#define MAX_PROBLEM_BYTES 4096
#define MIN_ALLOWANCE ((gint64)64 << 10)

/* A lesser log is not downloaded only to keep a smaller share of it than this. */
#define MAX_DOWNLOAD_RATIO 100

/* What a run's reading has at hand. */
typedef struct
{
  RunReading *request;
  Run *run;
  RunContent *content;
  gint64 budget; /* that is left */
  int logs_read;
  int logs_cut;
  int logs_left_out;
} Reading;

static gboolean
is_report (const LogsConfig *config, const RunFile *file)
{
  return file->is_report || glob_find_path (config->reports, file->name) >= 0;
}

/* The lower, the more useful. */
static int
log_rank (const LogsConfig *config, const RunFile *file)
{
  if (is_report (config, file))
    return NOT_A_LOG;
  return file->is_named ? 0 : glob_find_path (config->globs, file->name);
}

static void
note (Reading *reading, const RunFile *file, const char *problem)
{
  if (reading->run->problems == NULL || strlen (reading->run->problems) < MAX_PROBLEM_BYTES)
    run_add_problem (reading->run, "%s: %s", file->name, problem);
}

/* Passes on a @fault that ends the reading, and notes any other. */
static gboolean
tolerate (Reading *reading, const RunFile *file, const GError *fault, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    return FALSE;
  if (error_is (fault, ERROR_TEMPORARY) && !reading->request->last_try)
    return fail_with (error, ERROR_TEMPORARY, "%s", fault->message);
  note (reading, file, fault->message);
  return TRUE;
}

static FileReader *
open_file (Reading *reading, const RunFile *file, GError **error)
{
  if (file->size > FILE_MAX_BYTES)
    return fail_null_with (error, ERROR_TOO_LARGE, FILE_TOO_LARGE);
  if (!file->is_remote)
    return file_reader_open (file->location, error);

  CiSource *source = reading->request->source;
  g_assert (source != NULL);
  int descriptor = source->download (source, file, error);
  return descriptor >= 0 ? file_reader_new (descriptor) : NULL;
}

/* Runs hold other XML too, which is passed over in silence. An empty file may have been any report. */
static gboolean
may_be_a_lost_report (const RunFile *file, const ReportTotals *totals)
{
  static char *const names[] = { "*junit*",         "junit*/*",  "TEST-*",      "*test*result*",
                                 "*test*result*/*", "test.xml",  "*-reports/*", "result*",
                                 "report*",         "*-tests_*", NULL };
  return !totals->is_xml
         || (!totals->is_companion && (file->is_named || glob_find_path (names, file->name) >= 0));
}

static gboolean
read_report (Reading *reading, const RunFile *file, RunTests *tests, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (FileReader) reader = open_file (reading, file, &fault);
  if (reader == NULL)
    {
      reading->run->partial = TRUE;
      return tolerate (reading, file, fault, error);
    }

  run_tests_set_file (tests, file->name);
  ReportTotals totals = report_read (reader, run_tests_add, tests);
  g_autofree char *damage = totals.damage;
  reading->request->reports += totals.is_junit;
  if (totals.is_junit ? damage != NULL : may_be_a_lost_report (file, &totals))
    {
      reading->run->partial = TRUE;
      note (reading, file, totals.is_junit ? damage : NOT_JUNIT);
    }
  return TRUE;
}

static gboolean
read_tests (Reading *reading, RunTests *tests, GError **error)
{
  CiSource *source = reading->request->source;
  if (source != NULL && source->read_tests != NULL)
    {
      static const RunFile parsed = { "testReport" };
      g_autoptr (GError) fault = NULL;
      run_tests_set_file (tests, parsed.name);
      if (source->read_tests (source, run_tests_add, tests, &fault))
        return TRUE;
      reading->run->partial |= !error_is (fault, ERROR_NOT_FOUND);
      if (!error_is (fault, ERROR_NOT_FOUND) && !tolerate (reading, &parsed, fault, error))
        return FALSE;
    }

  GPtrArray *files = reading->request->files;
  for (guint i = 0; i < files->len; i++)
    if (is_report (reading->request->config, files->pdata[i])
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

static gboolean
read_failures (Reading *reading, GError **error)
{
  g_autoptr (RunTests) tests = run_tests_new ();
  if (!read_tests (reading, tests, error))
    return FALSE;

  GPtrArray *failures = run_tests_finish (tests, reading->request->config, reading->run);
  for (guint i = 0; i < failures->len; i++)
    reading->request->has_hard_failure |= failure_is_hard (failures->pdata[i]);
  reading->content = run_content_new (failures);
  pack_failures (reading->content, failures);
  return TRUE;
}

static gboolean
read_log (Reading *reading, const RunFile *file, gint64 allowance, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (FileReader) reader = open_file (reading, file, &fault);
  if (reader != NULL)
    {
      LogTotals totals;
      TextPack *pack = text_pack_new (file->name, TEXT_LOG);
      log_read (reader, allowance, pack, &totals, &fault);
      run_content_add_text (reading->content, pack, totals.kept);
      reading->run->has_logs = TRUE;
      reading->budget -= totals.kept;
      reading->logs_read++;
      reading->logs_cut += totals.cut > 0;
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
read_log_group (Reading *reading, GPtrArray *group, gint64 reserve, GError **error)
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
        reading->logs_left_out++;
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
      int rank = log_rank (config, files->pdata[i]);
      if (rank != NOT_A_LOG)
        g_ptr_array_add (groups->pdata[rank], files->pdata[i]);
    }
  for (guint i = groups->len; i-- > 0;)
    if (((GPtrArray *)groups->pdata[i])->len == 0)
      g_ptr_array_remove_index (groups, i);
  return groups;
}

static gboolean
read_logs (Reading *reading, GError **error)
{
  if (reading->request->logs == LOGS_NONE)
    return TRUE;

  g_autoptr (GPtrArray) groups = group_logs (reading->request->config, reading->request->files);
  guint count = reading->request->logs == LOGS_MAIN ? MIN (groups->len, 1) : groups->len;
  for (guint i = 0; i < count; i++)
    if (!read_log_group (reading, groups->pdata[i], i + 1 < count ? reading->budget / 2 : 0, error))
      return FALSE;

  if (reading->logs_cut + reading->logs_left_out > 0)
    run_add_problem (reading->run, "logs.budget was reached: %d logs cut in the middle, %d left out",
                     reading->logs_cut, reading->logs_left_out);
  return TRUE;
}

RunContent *
run_files_read (RunReading *request, Run *run, GError **error)
{
  if (request->files->len >= RUN_MAX_FILES)
    {
      run->partial = TRUE;
      run_add_problem (run, "files were left out: the limit for a run is %d", RUN_MAX_FILES);
    }

  Reading reading = { request, run, .budget = request->config->budget };
  if (read_failures (&reading, error) && read_logs (&reading, error)
      && !g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    return reading.content;
  g_clear_pointer (&reading.content, run_content_free);
  return NULL;
}

gboolean
run_file_is_read (const LogsConfig *config, const RunFile *file)
{
  return is_report (config, file) || log_rank (config, file) != NOT_A_LOG;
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
        && log_rank (config, files->pdata[i]) != NOT_A_LOG)
      return TRUE;
  return FALSE;
}
