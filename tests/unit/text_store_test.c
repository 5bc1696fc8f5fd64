#include "bot/ports/store_text.h"
#include "bot/search/pattern.h"
#include "db/db.h"

#include <glib/gstdio.h>
#include <string.h>

#define RUN 1

static char *folder;

static void
remove_database (void)
{
  g_autofree char *path = g_build_filename (folder, "regbot.db", NULL);
  g_unlink (path);
}

static Store *
open_store (void)
{
  remove_database ();
  g_autoptr (GError) error = NULL;
  Store *store = store_open (folder, &error);
  g_assert_no_error (error);
  db_script (
      store,
      "INSERT INTO runs (id, source, job, build, result, finished) VALUES (1, 's', 'j', '1', 'failure', 1)",
      &error);
  g_assert_no_error (error);
  return store;
}

static void
add (Store *store, TextPack *pack)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Transaction) transaction = store_begin (store, &error);
  store_text_add (store, RUN, pack, &error);
  g_assert_no_error (error);
  g_assert_true (store_commit (transaction, NULL));
  text_pack_free (pack);
}

static gboolean
note_line (const TextLine *line, gpointer notes)
{
  g_assert_cmpuint (strlen (line->text), ==, line->length);
  g_string_append_printf (notes, "%s:%" G_GINT64_FORMAT ":%s|", line->file->name, line->number, line->text);
  return TRUE;
}

static void
assert_lines (Store *store, TextKind kinds, const char *expected)
{
  g_autoptr (GString) notes = g_string_new (NULL);
  g_assert_true (store_text_walk (store, RUN, kinds, note_line, notes, NULL));
  g_assert_cmpstr (notes->str, ==, expected);
}

static void
test_lines_keep_their_numbers (void)
{
  g_autoptr (Store) store = open_store ();
  TextPack *log = text_pack_new ("log", TEXT_LOG);
  text_pack_write (log, "on", 2);
  text_pack_write (log, "e\r\n\nn\0l\n", 8);
  text_pack_skip_lines (log, 10);
  text_pack_write (log, "last", 4);
  add (store, log);
  add (store, text_pack_new ("empty", TEXT_LOG));
  TextPack *failure = text_pack_new ("junit", TEXT_FAILURE);
  text_pack_write_line (failure, "a\nb", -1);
  add (store, failure);

  assert_lines (store, TEXT_ANY, "log:1:one|log:2:|log:3:n l|log:14:last|junit:1:a|junit:2:b|");
  assert_lines (store, TEXT_FAILURE, "junit:1:a|junit:2:b|");
}

static gboolean
count_chunk (G_GNUC_UNUSED const TextChunk *chunk, gpointer count)
{
  ++*(int *)count;
  return TRUE;
}

static int
chunks_with (Store *store, const char *regex)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  g_ptr_array_add (patterns, pattern_new (regex, PATTERN_SMART_CASE, NULL));
  g_autoptr (TextSelection) selection = store_text_select (store, patterns, NULL);
  int count = 0;
  g_assert_true (store_text_walk_chunks (store, RUN, TEXT_ANY, selection, count_chunk, &count, NULL));
  return count;
}

static gint64
count_rows (Store *store, const char *table)
{
  g_autofree char *sql = g_strconcat ("SELECT count (*) FROM ", table, NULL);
  gint64 count = -1;
  g_assert_true (db_get_int (store, &count, NULL, sql));
  return count;
}

/* Digests barely compress, so this much goes through the temporary file. */
static void
test_large_file (void)
{
  g_autoptr (Store) store = open_store ();
  TextPack *log = text_pack_new ("log", TEXT_LOG);
  for (int number = 1; number <= 50000; number++)
    {
      g_autofree char *digest =
          g_compute_checksum_for_data (G_CHECKSUM_SHA512, (guchar *)&number, sizeof number);
      text_pack_write_line (log, number == 49000 ? "Cannot evict pod" : digest, -1);
    }
  add (store, log);

  g_autoptr (GPtrArray) files = store_text_files (store, RUN, NULL);
  g_autoptr (GString) notes = g_string_new (NULL);
  g_assert_true (store_text_walk_file (store, files->pdata[0], 49000, 49000, note_line, notes, NULL));
  g_assert_cmpstr (notes->str, ==, "log:49000:Cannot evict pod|");
  g_assert_cmpint (chunks_with (store, "cannot evict pod"), >=, 1);
  g_assert_cmpint (chunks_with (store, "cannot evict pod"), <=, 3);
  g_assert_cmpint (chunks_with (store, "x?"), >, 90);
}

/* Each file is one line that weighs enough to be a group of its own, so the first 1,023 become a segment. */
static void
test_index_in_segments (void)
{
  g_autoptr (Store) store = open_store ();
  g_autofree char *padding = g_strnfill (100000, ' ');
  g_autoptr (Transaction) transaction = store_begin (store, NULL);
  for (int number = 0; number < 1100; number++)
    {
      TextPack *log = text_pack_new ("log", TEXT_LOG);
      text_pack_write (log, padding, strlen (padding));
      text_pack_write_line (log,
                            number % 100 == 50   ? "pod ready, not failed"
                            : number % 500 == 23 ? "Pod not ready"
                                                 : "",
                            -1);
      add (store, log);
    }
  g_assert_true (store_commit (transaction, NULL));
  g_assert_cmpint (count_rows (store, "text_slices"), >, 0);

  g_assert_cmpint (chunks_with (store, "pod not ready"), ==, 3);
  g_assert_cmpint (chunks_with (store, "pod"), ==, 14);
  g_assert_cmpint (chunks_with (store, "Pod"), ==, 3);
  g_assert_cmpint (chunks_with (store, "pod.*failed"), ==, 11);
  g_assert_cmpint (chunks_with (store, "failed|not ready"), ==, 14);
  g_assert_cmpint (chunks_with (store, "evicted"), ==, 0);

  g_assert_true (db_script (store, "DELETE FROM text_files WHERE id != 24", NULL));
  g_assert_cmpint (chunks_with (store, "pod"), ==, 1);
  g_assert_true (db_script (store, "DELETE FROM runs", NULL));
  const char *const tables[] = { "text_chunks", "text_groups", "text_bitmaps", "text_slices" };
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    g_assert_cmpint (count_rows (store, tables[i]), ==, 0);
}

static void
test_endless_line_is_cut (void)
{
  g_autoptr (Store) store = open_store ();
  g_autofree char *longest = g_strnfill (TEXT_MAX_LINE, 'x');
  TextPack *log = text_pack_new ("log", TEXT_LOG);
  text_pack_write (log, longest, TEXT_MAX_LINE);
  text_pack_write (log, "more", 4);
  text_pack_write (log, "more\nnext", 9);
  add (store, log);

  g_autofree char *expected = g_strconcat ("log:1:", longest, TEXT_CUT_MARK "|log:2:next|", NULL);
  assert_lines (store, TEXT_LOG, expected);
}

static void
test_damage_is_reported (void)
{
  g_autoptr (Store) store = open_store ();
  TextPack *log = text_pack_new ("log", TEXT_LOG);
  text_pack_write_line (log, "some text", -1);
  add (store, log);
  g_assert_true (db_script (store, "UPDATE text_chunks SET frame = substr(frame, 1, 12)", NULL));

  g_autoptr (GError) error = NULL;
  g_assert_false (store_text_walk (store, RUN, TEXT_ANY, note_line, NULL, &error));
  g_assert_cmpstr (error->message, ==, "the stored text of log is damaged from line 1");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text-store/lines-keep-their-numbers", test_lines_keep_their_numbers);
  g_test_add_func ("/text-store/large-file", test_large_file);
  g_test_add_func ("/text-store/index-in-segments", test_index_in_segments);
  g_test_add_func ("/text-store/endless-line-is-cut", test_endless_line_is_cut);
  g_test_add_func ("/text-store/damage-is-reported", test_damage_is_reported);

  folder = g_dir_make_tmp (NULL, NULL);
  int status = g_test_run ();
  remove_database ();
  g_rmdir (folder);
  return status;
}
