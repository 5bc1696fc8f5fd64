/* Commands that change links wait for matching, which holds the same lock. */
#include "bot/commands/command.h"
#include "bot/match/links_lock.h"
#include "bot/ports/store_audit.h"

#include <glib/gstdio.h>

static Config *config;

static void
call (const char *name, const char *arguments)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Bot) bot = bot_open (config, &error);
  g_autoptr (json_object) args = json_parse (arguments, -1, NULL);
  g_assert_no_error (error);
  g_autoptr (json_object) result = command_call (name, bot, args, &error);
  g_assert_no_error (error);
}

static gpointer
link_by_hand (G_GNUC_UNUSED gpointer data)
{
  call ("link", "{\"bug\": 1, \"target\": \"mvcc backend quota exhausted while compacting history\"}");
  return NULL;
}

static gsize
audit_length (Bot *bot)
{
  g_autoptr (json_object) entries = store_audit_list (bot->store, 0, 0, 10, NULL);
  return json_length (entries);
}

static void
test_link_waits (void)
{
  g_assert_cmpint (g_mkdir_with_parents (g_get_user_data_dir (), 0700), ==, 0);
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "regbot.yaml", NULL);
  g_autofree char *bugs = g_build_filename (g_get_user_data_dir (), "bugs.json", NULL);
  g_autofree char *import = g_strdup_printf ("{\"file\": \"%s\"}", bugs);
  g_autoptr (Config) parsed = config =
      config_parse ("state_dir: state", strlen ("state_dir: state"), path, NULL);
  g_file_set_contents (bugs, "{\"bugs\": [{\"id\": 1, \"summary\": \"It fails\", \"status\": \"NEW\"}]}", -1,
                       NULL);
  call ("bugs import", import);
  g_autoptr (Bot) bot = bot_open (config, NULL);
  gsize before = audit_length (bot);

  LinksLock *lock = links_lock ();
  GThread *chat = g_thread_new ("chat", link_by_hand, NULL);
  g_usleep (G_USEC_PER_SEC / 4);
  g_assert_cmpuint (audit_length (bot), ==, before);
  links_unlock (lock);
  g_thread_join (chat);
  g_assert_cmpuint (audit_length (bot), ==, before + 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/links-lock/link-waits", test_link_waits);
  return g_test_run ();
}
