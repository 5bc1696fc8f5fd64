/* The `regbot search` program on a store, beside `rg -l` on the same text in plain files. Both must find as
 * many runs. Times are the best of several. The target is on the search itself: what each program takes for
 * the same command with nothing to search is subtracted. The ratio of whole processes is shown too. */
#include "bot/ports/store_text.h"
#include "db/db.h"
#include "tests/bench/log_text.h"
#include "tests/bench/measure.h"

#include <glib/gstdio.h>

#define TEXT_SIZE 600e6
#define JOBS 40
#define RARE_RUNS 20
#define MIN_REPEATS 3 /* the first may find the files uncached */
#define REPEATS 9
#define REPEAT_SECONDS 0.6
#define RESOLUTION 0.001 /* of a difference between two processes, in seconds */
#define FIRST_FINISH 1598918400
#define NOW "2020-09-10T00:00:00Z"
#define MAX_DISK_SHARE (1.0 / 3)
#define RARE 8
#define NOT_MUCH_SLOWER (1.0 / 3)
#define UNPACKING_ALL (1.0 / 8)

/* Made of words that the generated text is full of, so that the index has to work for its answer. */
static const char rare_lines[] =
    "Failed to reserve sandbox name for pod 7c9e6679-7425-40de-944b-e07fc1f90ae7\n"
    "etcdserver: request timed out, possibly because the leader changed\n";
static const char occasional_line[] = "error when evicting pod: it would violate the disruption budget\n";

static const struct
{
  const char *name;
  const char *regex;
  double target;
} searches[] = {
  { "rare literal", "Failed to reserve sandbox name", RARE },
  { "rare a.*b", "etcdserver.*leader changed", RARE },
  { "rare, any case", "failed to reserve sandbox", RARE },
  { "rare id", "7c9e6679-7425-40de-944b-e07fc1f90ae7", RARE },
  { "a tenth of runs", "evicting pod.*disruption budget", NOT_MUCH_SLOWER },
  { "error|fail", "error|fail", NOT_MUCH_SLOWER },
  { "UUID shape", "[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}", NOT_MUCH_SLOWER },
  { "absent shape", "[G-Z]{9}\\d{7}", NOT_MUCH_SLOWER },
  { "absent capitals", "FAILED TO", NOT_MUCH_SLOWER },
  { "absent, 2 letters", "Q~", NOT_MUCH_SLOWER },
  { "absent, common words", "error error error error error error", NOT_MUCH_SLOWER },
  /* Every chunk is unpacked, while ripgrep sees a rare literal and runs at the speed of reading. */
  { "worst case", "[Q][~]", UNPACKING_ALL },
};

typedef struct
{
  LogText *source;
  double smallest_run; /* sizes are spread evenly on a log scale */
  double largest_run;
  char *folder;
  char *plain;
  char *config;
  char *empty_config;
  double bytes;
  double storing; /* CPU seconds */
} World;

static void
store_run (World *world, Store *store, int number, const GString *text)
{
  g_autoptr (GError) error = NULL;
  double start = cpu_seconds ();
  g_autoptr (TextPack) pack = text_pack_new ("build-log.txt", TEXT_LOG);
  text_pack_write (pack, text->str, text->len);
  must (db_run (store, &error,
                "INSERT INTO runs (source, job, build, result, finished, has_logs) VALUES ('ci', 'job-' || "
                "?1, ?2, ?3, ?4, 1)",
                DB_INT (number % JOBS), DB_INT (number), DB_TEXT (number % 3 ? "failure" : "success"),
                DB_INT (FIRST_FINISH + number * 10))
            && store_text_add (store, db_last_id (store), pack, &error),
        &error);
  world->storing += cpu_seconds () - start;
}

static void
write_run (World *world, int number, GString *text)
{
  GRand *rand = world->source->rand;
  gsize size = (gsize)exp (g_rand_double_range (rand, log (world->smallest_run), log (world->largest_run)));
  gsize head = below (rand, (int)size);
  double stretch = TEXT_SIZE / RARE_RUNS;
  g_string_truncate (text, 0);
  log_text_append (world->source, number % JOBS, head, text);
  if (number % 10 == 0)
    g_string_append (text, occasional_line);
  log_text_append (world->source, number % JOBS, size - head, text);
  if (floor (world->bytes / stretch) < floor ((world->bytes + (double)text->len) / stretch))
    g_string_insert (text, strchr (text->str + head, '\n') + 1 - text->str, rare_lines);
  world->bytes += (double)text->len;

  g_autoptr (GError) error = NULL;
  g_autofree char *path = g_strdup_printf ("%s/%d.txt", world->plain, number);
  must (g_file_set_contents_full (path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0600, &error),
        &error);
}

/* Returns the number of runs. */
static int
fill (World *world)
{
  g_autoptr (GError) error = NULL;
  must (g_file_set_contents (world->config, "state_dir: .\n", -1, &error), &error);
  must (g_file_set_contents (world->empty_config, "state_dir: empty\n", -1, &error), &error);
  g_mkdir (world->plain, 0700);
  g_autoptr (Store) store = store_open (world->folder, &error);
  must (store != NULL, &error);

  g_autoptr (GString) text = g_string_new (NULL);
  int runs = 0;
  while (world->bytes < TEXT_SIZE)
    {
      g_autoptr (Transaction) batch = store_begin (store, &error);
      must (batch != NULL, &error);
      do
        {
          write_run (world, ++runs, text);
          store_run (world, store, runs, text);
        }
      while (runs % 100 != 0 && world->bytes < TEXT_SIZE);
      must (store_commit (batch, &error), &error);
    }
  return runs;
}

static double
best_time (const char *const *argv, char **out_output)
{
  double best = time_program (argv, out_output);
  for (int i = 1; i < REPEATS && (i < MIN_REPEATS || best * i < REPEAT_SECONDS); i++)
    best = fmin (best, time_program (argv, NULL));
  return best;
}

static double
time_regbot (const char *regbot, const char *config, const char *regex, char **out_json)
{
  return best_time ((const char *[]){ regbot, "-c", config, "--now", NOW, "search", "--json", regex, NULL },
                    out_json);
}

static double
time_ripgrep (const char *path, const char *regex, char **out_paths)
{
  return best_time ((const char *[]){ "rg", "--no-config", "--no-ignore", "-j1", "-a", "-l", "-S",
                                      "--no-unicode", regex, path, NULL },
                    out_paths);
}

static void
compare_search (const World *world, const char *regbot, gsize index, gboolean *all_met)
{
  const char *regex = searches[index].regex;
  g_autofree char *json = NULL, *paths = NULL;
  double ours = time_regbot (regbot, world->config, regex, &json);
  double our_search = ours - time_regbot (regbot, world->empty_config, regex, NULL);
  double theirs = time_ripgrep (world->plain, regex, &paths);
  double their_search = theirs - time_ripgrep ("/dev/null", regex, NULL);

  g_autoptr (GError) error = NULL;
  g_autoptr (json_object) result = json_parse (json, -1, &error);
  must (result != NULL, &error);
  int found = (int)json_get_int (json_get (result, "total"), "matched"), listed = 0;
  for (const char *at = paths; *at != '\0'; at++)
    listed += *at == '\n';
  if (found != listed)
    g_error ("for %s, regbot finds %d runs and ripgrep %d", regex, found, listed);

  double ratio = their_search / fmax (our_search, RESOLUTION);
  printf ("%-22s %6d %9.1f %9.1f %7.2fx %7.2fx %6.2fx", searches[index].name, found, our_search * 1000,
          their_search * 1000, theirs / ours, ratio, searches[index].target);
  print_outcome (ratio >= searches[index].target, all_met);
}

static void
compare (World world, const char *regbot, gboolean *all_met)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = world.folder = g_dir_make_tmp ("regbot-bench-XXXXXX", &error);
  must (folder != NULL, &error);
  g_autofree char *plain = world.plain = g_build_filename (folder, "plain", NULL);
  g_autofree char *config = world.config = g_build_filename (folder, "regbot.yaml", NULL);
  g_autofree char *empty_config = world.empty_config = g_build_filename (folder, "empty.yaml", NULL);
  g_autofree char *database = g_build_filename (folder, "regbot.db", NULL);
  int runs = fill (&world);

  GStatBuf status = { 0 };
  g_stat (database, &status);
  double share = (double)status.st_size / world.bytes;
  printf ("\nSearching %.0f MB of %s in %d runs; CPU time\n", world.bytes / MEGABYTE, world.source->name,
          runs);
  printf ("stored at %.0f MB/s in %.0f MB, %.1f%% of the plain size; the target is a third",
          world.bytes / MEGABYTE / world.storing, (double)status.st_size / MEGABYTE, share * 100);
  print_outcome (share <= MAX_DISK_SHARE, all_met);
  printf ("%-22s %6s %9s %9s %8s %8s %7s\n", "search", "runs", "regbot ms", "rg ms", "process", "search",
          "target");
  for (gsize i = 0; i < G_N_ELEMENTS (searches); i++)
    compare_search (&world, regbot, i, all_met);
  remove_folder (folder);
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  g_autofree char *benches = g_path_get_dirname (argv[0]);
  g_autofree char *regbot = g_build_filename (benches, "../../regbot", NULL);
  gboolean all_met = TRUE;
  g_auto (LogText) generated = log_text_generated ();
  compare ((World){ &generated, 8e3, 1e6 }, regbot, &all_met);
  compare ((World){ &generated, 10e3, 60e3 }, regbot, &all_met);
  g_auto (LogText) real = log_text_real ();
  if (real.corpus != NULL)
    compare ((World){ &real, 8e3, 1e6 }, regbot, &all_met);
  return !all_met;
}
