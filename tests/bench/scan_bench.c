/* Scanning text with thousands of signatures, beside ripgrep's two ways to do it. Start-up and compiling are
 * left out on both sides. Signatures are drawn from the text, so every one has hits. */
#include "bot/search/scanner.h"
#include "tests/bench/log_text.h"
#include "tests/bench/measure.h"

#define TEXT_SIZE ((gsize)50e6)
#define BLOCK_SIZE ((gsize)64 << 10) /* as the store delivers it */
#define MAX_WORDS 10
#define MIN_FIXED_TEXT 20
#define SINGLE_PATTERN_SAMPLES 25
#define REPEATS 3

/* `rg -f` reads a sample that doubles until it takes this long, or is the whole text. */
#define RIPGREP_SECONDS 2.0
#define FIRST_SAMPLE ((gsize)4 << 10)

#define RIPGREP                                                                                              \
  "rg", "--no-config", "-j1", "-a", "-c", "--no-unicode", "--regex-size-limit=2G", "--dfa-size-limit=2G"

typedef struct
{
  const char *name;
  gboolean loose; /* (?i)a.*b, rather than a whole message with its values left open */
  guint count;
  double target;
} Case;

static const Case cases[] = {
  { "1,000 messages", FALSE, 1000, 25 },
  { "5,000 messages", FALSE, 5000, 50 },
  { "1,000 (?i)a.*b", TRUE, 1000, 25 },
  { "5,000 (?i)a.*b", TRUE, 5000, 50 },
};

/* The end of @line as a pattern in which words with digits are left open, or NULL if little is fixed. */
static char *
signature_of (const char *line, gboolean loose)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  guint count = g_strv_length (words), first = count - MIN (count, MAX_WORDS);
  g_autoptr (GString) regex = g_string_new (loose ? "(?i)" : "");
  gsize fixed = 0;
  gboolean open = TRUE; /* nothing fixed was written since the start or the last gap */
  for (guint i = first; i < count; i++)
    {
      gboolean varies = strpbrk (words[i], "0123456789") != NULL || !g_str_is_ascii (words[i]);
      if ((varies && fixed == 0) || (loose && (varies || i == (first + count) / 2)))
        {
          open = TRUE;
          continue;
        }
      g_autofree char *text = g_regex_escape_string (words[i], -1);
      g_string_append_printf (regex, "%s%s", fixed == 0 ? "" : open ? ".*" : " ", varies ? "\\S+" : text);
      fixed += varies ? 0 : strlen (words[i]);
      open = FALSE;
    }
  return fixed >= MIN_FIXED_TEXT && regex->len <= PATTERN_MAX_LENGTH ? g_strdup (regex->str) : NULL;
}

/* Every distinct signature of the text is equally likely, however often its line is printed. */
static GPtrArray *
draw_signatures (const GString *text, gboolean loose)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  GPtrArray *signatures = g_ptr_array_new_with_free_func (g_free);
  for (const char *at = text->str, *end; (end = strchr (at, '\n')) != NULL; at = end + 1)
    {
      g_autofree char *line = g_strndup (at, end - at);
      g_autofree char *signature = signature_of (line, loose);
      if (signature == NULL || g_hash_table_contains (seen, signature))
        continue;
      g_hash_table_add (seen, signature);
      g_ptr_array_insert (signatures, below (rand, (int)signatures->len + 1), g_steal_pointer (&signature));
    }
  return signatures;
}

static gsize
whole_lines (const GString *text, gsize size)
{
  return size >= text->len ? text->len : (gsize)(strchr (text->str + size, '\n') + 1 - text->str);
}

static gboolean
note_line (const ScanHit *hit, gpointer lines)
{
  g_hash_table_add (lines, (gpointer)hit->line);
  return TRUE;
}

static guint
count_matching_lines (Scanner *scanner, const GString *text, gsize size)
{
  g_autoptr (GHashTable) lines = g_hash_table_new (NULL, NULL);
  for (gsize start = 0, end; start < size; start = end)
    {
      end = MIN (size, whole_lines (text, start + BLOCK_SIZE));
      scanner_scan (scanner, text->str + start, end - start, note_line, lines);
    }
  return g_hash_table_size (lines);
}

static char *
write_file (const char *folder, const char *name, const char *bytes, gsize size)
{
  g_autoptr (GError) error = NULL;
  char *path = g_build_filename (folder, name, NULL);
  must (g_file_set_contents (path, bytes, (gssize)size, &error), &error);
  return path;
}

/* In MB/s. It also checks that both sides find as many lines. */
static double
ripgrep_all_at_once (const char *folder, const GString *text, char **signatures, Scanner *scanner)
{
  g_autofree char *joined = g_strjoinv ("\n", signatures);
  g_autofree char *list = write_file (folder, "signatures", joined, strlen (joined));
  double start_up = time_program ((const char *[]){ RIPGREP, "-f", list, "/dev/null", NULL }, NULL);
  for (gsize wanted = FIRST_SAMPLE;; wanted *= 2)
    {
      gsize size = whole_lines (text, wanted);
      g_autofree char *sample = write_file (folder, "sample", text->str, size);
      g_autofree char *output = NULL;
      double seconds =
          time_program ((const char *[]){ RIPGREP, "-f", list, sample, NULL }, &output) - start_up;
      guint ours = count_matching_lines (scanner, text, size);
      if (g_ascii_strtoull (output, NULL, 10) != ours)
        g_error ("regbot finds %u lines, and ripgrep %s", ours, output);
      if (seconds >= RIPGREP_SECONDS || size == text->len)
        return (double)size / MEGABYTE / seconds;
    }
}

/* In MB/s, extrapolated from a sample of the signatures. */
static double
ripgrep_one_by_one (const char *folder, const GString *text, char **signatures)
{
  g_autofree char *path = write_file (folder, "text", text->str, text->len);
  double seconds = 0;
  for (int i = 0; i < SINGLE_PATTERN_SAMPLES; i++)
    seconds += time_program ((const char *[]){ RIPGREP, "-e", signatures[i], path, NULL }, NULL)
               - time_program ((const char *[]){ RIPGREP, "-e", signatures[i], "/dev/null", NULL }, NULL);
  return (double)text->len / MEGABYTE / (seconds / SINGLE_PATTERN_SAMPLES * g_strv_length (signatures));
}

static Scanner *
compile (char **signatures)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  for (; *signatures != NULL; signatures++)
    {
      g_ptr_array_add (patterns, pattern_new (*signatures, PATTERN_REGEX, &error));
      must (error == NULL, &error);
    }
  Scanner *scanner = scanner_new (patterns, &error);
  must (scanner != NULL, &error);
  return scanner;
}

static void
run_case (const Case *test, const char *folder, const GString *text, gboolean *all_met)
{
  g_autoptr (GPtrArray) drawn = draw_signatures (text, test->loose);
  if (drawn->len < test->count)
    g_error ("the text has only %u distinct signatures", drawn->len);
  g_ptr_array_set_size (drawn, (int)test->count);
  g_ptr_array_add (drawn, NULL);
  char **signatures = (char **)drawn->pdata;

  double start = cpu_seconds ();
  g_autoptr (Scanner) scanner = compile (signatures);
  double compiling = cpu_seconds () - start, speed = 0;
  guint lines = 0;
  for (int i = 0; i < REPEATS; i++)
    {
      start = cpu_seconds ();
      lines = count_matching_lines (scanner, text, text->len);
      speed = fmax (speed, (double)text->len / MEGABYTE / (cpu_seconds () - start));
    }
  double at_once = ripgrep_all_at_once (folder, text, signatures, scanner);
  double one_by_one = ripgrep_one_by_one (folder, text, signatures);
  double ratio = speed / fmax (at_once, one_by_one);
  printf ("%-16s %7u %9.2f %8.0f %8.2f %8.2f %6.0fx %5.0fx", test->name, lines, compiling, speed, at_once,
          one_by_one, ratio, test->target);
  print_outcome (ratio >= test->target, all_met);
}

static void
run_cases (LogText *source, const char *folder, gboolean *all_met)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (int run = 0; text->len < (source->corpus != NULL ? source->corpus->len - (1 << 20) : TEXT_SIZE); run++)
    log_text_append (source, run % 40, 200000, text);
  printf ("\nScanning %.0f MB of %s; speeds in MB/s of CPU time\n", (double)text->len / MEGABYTE,
          source->name);
  printf ("%-16s %7s %9s %8s %8s %8s %7s %6s\n", "signatures", "lines", "compile s", "regbot", "rg -f",
          "rg each", "ratio", "target");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    run_case (&cases[i], folder, text, all_met);
}

int
main (void)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp ("regbot-bench-XXXXXX", &error);
  must (folder != NULL, &error);

  gboolean all_met = TRUE;
  g_auto (LogText) generated = log_text_generated ();
  run_cases (&generated, folder, &all_met);
  g_auto (LogText) real = log_text_real ();
  if (real.corpus != NULL)
    run_cases (&real, folder, &all_met);
  remove_folder (folder);
  return !all_met;
}
