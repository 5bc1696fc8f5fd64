/* What the matching stage costs as the store grows: the same simulated site at one size and at ten times
 * that. An argument gives the larger number of runs. */
#include "bot/match/clusters/shared_lines.h"
#include "bot/match/match_runs.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_collect.h"
#include "bot/ports/store_links.h"
#include "bot/util/clock.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NOW 1700000000
#define JOBS 100
#define RUNS_PER_BUG 10
#define FAILED_SHARE 0.3
#define LOGGED_SHARE 0.1
#define BASELINE_LINES 200
#define LINES_PER_LOG 40
#define RUNS_PER_COMMIT 1000

static GError *error;

static void
must (gboolean done)
{
  if (!done)
    g_error ("%s", error->message);
}

/* A line of made-up words that depends on @seed alone. */
static char *
message (guint32 seed, const char *verb)
{
  GString *line = g_string_new (NULL);
  guint64 state = seed;
  for (int word = 0; word < 6; word++)
    {
      for (int syllable = 0; syllable < 3; syllable++)
        {
          state = (state + word + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
          g_string_append_printf (line, "%c%c", "bdgklmnprst"[(state >> 33) % 11], "aiou"[state >> 62]);
        }
      g_string_append (line, word == 2 ? verb : " ");
    }
  return g_string_free (line, FALSE);
}

static char *
fault_line (guint32 fault)
{
  return message (BASELINE_LINES + fault, " failed: ");
}

static void
add_bug (Store *store, BugId id)
{
  g_autoptr (json_object) fields = json_object_new_object ();
  json_put_int (fields, "id", id);
  json_put_bool (fields, "accessible", TRUE);
  json_put_string (fields, "state", "open");
  g_autoptr (Bug) bug = bug_from_json (fields);
  g_autofree char *line = fault_line (2 * id);
  g_autofree char *text = g_strdup_printf ("We keep seeing this in CI:\n```\n%s\n```\n", line);
  bug_add_comment (bug, &(BugComment){ .text = text });
  g_autoptr (GPtrArray) bugs = g_ptr_array_new ();
  g_ptr_array_add (bugs, bug);
  must (store_bugs_put (store, bugs, 0, NULL, &error));
}

static TextPack *
journal (GRand *random, const char *cause)
{
  TextPack *pack = text_pack_new ("journal", TEXT_LOG);
  for (int i = 0; i < LINES_PER_LOG; i++)
    {
      g_autofree char *line = message (g_rand_int_range (random, 0, BASELINE_LINES), " started ");
      text_pack_write_line (pack, line, -1);
    }
  text_pack_write_line (pack, cause, -1);
  return pack;
}

/* A few faults are common and most are rare. Every second one has a bug, and every third shows only in the
 * journal. */
static void
add_run (Store *store, GRand *random, int number, int faults, gboolean failed)
{
  g_autofree char *job = g_strdup_printf ("job-%d", number % JOBS), *build = g_strdup_printf ("%d", number);
  g_autoptr (Run) run = run_new ("bench", job, build);
  run->finished = NOW - g_rand_int_range (random, 0, 80 * DAY);
  run->started = run->finished - HOUR;
  run->result = failed ? RUN_FAILURE : RUN_SUCCESS;
  run->has_logs = failed || g_rand_double (random) < LOGGED_SHARE;

  double draw = g_rand_double (random);
  guint32 fault = 2 + faults * draw * draw * draw * draw;
  g_autofree char *line = fault_line (fault), *test = g_strdup_printf ("test %u", fault % 500);
  Failure failure = {
    .test = test, .suite = "", .file = "junit.xml", .text = fault % 3 ? line : "timed out"
  };
  g_autoptr (GPtrArray) failures = g_ptr_array_new ();
  if (failed)
    g_ptr_array_add (failures, &failure);
  g_autoptr (RunContent) content = run_content_new (failures);
  if (run->has_logs)
    run_content_add_text (content, journal (random, failed && fault % 3 == 0 ? line : ""), 0);
  must (store_run_add (store, run, content, "", &error));
}

static void
fill (Store *store, GRand *random, int runs)
{
  for (int first = 0; first < runs; first += RUNS_PER_COMMIT)
    {
      g_autoptr (Transaction) transaction = store_begin (store, &error);
      must (transaction != NULL);
      for (int i = first; i < MIN (runs, first + RUNS_PER_COMMIT); i++)
        {
          add_run (store, random, i, 2 * runs / RUNS_PER_BUG, g_rand_double (random) < FAILED_SHARE);
          if (i % RUNS_PER_BUG == 0)
            add_bug (store, 1 + i / RUNS_PER_BUG);
        }
      must (store_commit (transaction, &error));
    }
}

static double
milliseconds_since (clock_t start)
{
  return 1000.0 * (clock () - start) / CLOCKS_PER_SEC;
}

static void
time_stage (Bot *bot, const char *what)
{
  g_autoptr (json_object) summary = json_object_new_object ();
  clock_t start = clock ();
  must (match_runs (bot, summary, &error));
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  g_print ("  %-22s %9.1f ms  peak %4ld MB  %s\n", what, milliseconds_since (start), usage.ru_maxrss / 1024,
           json_format (summary));
}

static void
time_queries (Store *store)
{
  LinkFilter week = { NOW - WEEK, NOW };
  clock_t start = clock ();
  g_autoptr (GPtrArray) bugs = store_subjects_rank (store, TRUE, &week, &error);
  g_autoptr (GPtrArray) clusters = store_clusters_list (store, &week, &error);
  must (bugs != NULL && clusters != NULL);
  g_print ("  %-22s %9.1f ms\n", "a week's rankings", milliseconds_since (start));

  Subject largest = ((SubjectTally *)bugs->pdata[0])->subject;
  start = clock ();
  g_autoptr (GPtrArray) links = store_subject_links (store, largest, &(LinkFilter){ .limit = 20 }, &error);
  g_autoptr (GPtrArray) lines = shared_lines_find (store, largest, NOW, &error);
  must (links != NULL && lines != NULL);
  g_print ("  %-22s %9.1f ms\n", "largest bug's evidence", milliseconds_since (start));
}

static void
measure (const char *folder, int runs)
{
  g_autofree char *path = g_build_filename (folder, "regbot.yaml", NULL);
  const char *text = "state_dir: .\n";
  g_autoptr (Config) config = config_parse (text, strlen (text), path, &error);
  must (config != NULL);
  g_autoptr (Bot) bot = bot_open (config, &error);
  must (bot != NULL);
  bot->now = NOW;

  g_print ("%d runs, %d bugs (CPU time)\n", runs, runs / RUNS_PER_BUG);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  fill (bot->store, random, runs);
  time_stage (bot, "first pass");
  time_stage (bot, "nothing new");
  add_run (bot->store, random, runs, 1, TRUE);
  time_stage (bot, "one new run");
  add_bug (bot->store, runs);
  time_stage (bot, "one new bug");
  time_queries (bot->store);
}

static void
remove_folder (const char *folder)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name (files)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_remove (path);
    }
  g_rmdir (folder);
}

int
main (int argc, char **argv)
{
  int largest = argc > 1 ? atoi (argv[1]) : 100000, status = 0;
  for (int runs = MAX (largest / 10, RUNS_PER_COMMIT); status == 0 && runs <= largest; runs *= 10)
    {
      g_autofree char *folder = g_dir_make_tmp ("triage-bench-XXXXXX", &error);
      must (folder != NULL);
      if (fork () == 0) /* so that each size has a peak of its own */
        {
          measure (folder, runs);
          exit (0);
        }
      wait (&status);
      remove_folder (folder);
    }
  return status != 0;
}
