/* regbot [-c FILE] [--now TIME] COMMAND [--json] */
#include "adapters/cli/terminal.h"
#include "adapters/git/fetch.h"
#include "bot/commands/command.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#define LOCAL_CONFIG "regbot.yaml"
#define SYSTEM_CONFIG "/etc/regbot/regbot.yaml"
#define EXIT_USAGE 2
#define SCREEN_ROWS 20

static char *config_option;
static char *now_option;
/* Stops the clock as --now does, but all else is real. It is for the tests, so no help names it. */
static char *test_clock_option;
static gboolean wants_json;
static gboolean wants_help;
static gboolean wants_version;

/* Takes the options that every command has out of *@argv. */
static gboolean
global_options_take (GStrv *argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "config", 'c', .arg = G_OPTION_ARG_FILENAME, .arg_data = &config_option },
    { "now", .arg = G_OPTION_ARG_FILENAME, .arg_data = &now_option },
    { "test-clock", .arg = G_OPTION_ARG_FILENAME, .arg_data = &test_clock_option },
    { "json", .arg_data = &wants_json },
    { "help", 'h', .arg_data = &wants_help },
    { "version", .arg_data = &wants_version },
    { 0 },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_ignore_unknown_options (context, TRUE);
  g_option_context_add_main_entries (context, entries, NULL);
  g_autoptr (GError) problem = NULL;
  return g_option_context_parse_strv (context, argv, &problem)
         || fail_with (error, ERROR_USAGE, "%s", problem->message);
}

static const char *
config_path (void)
{
  if (config_option != NULL)
    return config_option;
  if (g_getenv ("REGBOT_CONFIG") != NULL)
    return g_getenv ("REGBOT_CONFIG");
  return !g_file_test (LOCAL_CONFIG, G_FILE_TEST_EXISTS) && g_file_test (SYSTEM_CONFIG, G_FILE_TEST_EXISTS)
             ? SYSTEM_CONFIG
             : LOCAL_CONFIG;
}

static Bot *
bot_start (const Command *command, GError **error)
{
  gint64 now = clock_now ();
  const char *fixed_time = now_option ?: test_clock_option;
  if (fixed_time != NULL && !time_parse (fixed_time, &now, error))
    return NULL;
  if (now_option != NULL)
    clock_begin_replay ();

  g_autoptr (Config) config = NULL;
  if (!(command->flags & COMMAND_STANDALONE))
    {
      if (!g_file_test (config_path (), G_FILE_TEST_IS_REGULAR))
        return fail_null (error,
                          "there is no configuration file %s; `regbot init` writes one, and -c names another",
                          config_path ());
      if ((config = config_load (config_path (), error)) == NULL)
        return NULL;
    }

  Bot *bot = bot_open (config, error);
  if (bot == NULL)
    return NULL;
  bot->config_path = config ? config->path : config_path ();
  bot->now = now;
  bot->clock_is_fixed = fixed_time != NULL;
  bot->actor = g_get_user_name ();
  bot->progress = wants_json ? NULL : terminal_progress;
  return bot;
}

static gboolean
template_print (Bot *bot, const char *name, json_object *view, GError **error)
{
  g_autofree char *text = templates_render (bot->templates, name, view, escape_line, error);
  if (text != NULL)
    terminal_print (text);
  return text != NULL;
}

static gboolean
text_print (Bot *bot, const Command *command, json_object *args, json_object *result, GError **error)
{
  g_autofree char *name = command_template (command, "terminal");
  if (!(command->flags & COMMAND_LONG_LIST) || json_get (args, "limit") != NULL
      || json_length (result) <= SCREEN_ROWS)
    return template_print (bot, name, result, error);

  g_autoptr (json_object) rest = json_object_new_object ();
  json_put_int (rest, "more", (gint64)json_length (result) - SCREEN_ROWS);
  json_truncate (result, SCREEN_ROWS);
  return template_print (bot, name, result, error) && template_print (bot, "terminal/more-rows", rest, error);
}

static gboolean
result_print (Bot *bot, const Command *command, json_object *args, json_object *result, GError **error)
{
  if (wants_json)
    puts (json_format_pretty (result));
  else if (!text_print (bot, command, args, result, error))
    return FALSE;
  return (fflush (stdout) == 0 && !ferror (stdout))
         || fail (error, "cannot write the output: %s", g_strerror (errno));
}

static int
exit_status (const GError *error, const Command *command)
{
  if (!error_is (error, ERROR_USAGE) || command == NULL)
    terminal_complain (error->message);
  else
    {
      g_autoptr (json_object) help = command_help (command, AS_OPERATOR);
      g_autofree char *message =
          g_strdup_printf ("%s\nusage: regbot %s", error->message, json_get_string (help, "usage"));
      terminal_complain (message);
    }
  gboolean gives_verdict = command != NULL && (command->flags & COMMAND_VERDICT);
  return error_is (error, ERROR_USAGE) || gives_verdict ? EXIT_USAGE : EXIT_FAILURE;
}

static int
words_run (char *const *words)
{
  g_autoptr (GError) error = NULL;
  char *const *rest = NULL;
  const Command *command = command_find (words, AS_OPERATOR, &rest, &error);
  g_autoptr (json_object) args = command ? command_parse (command, rest, AS_OPERATOR, &error) : NULL;
  g_autoptr (Bot) bot = args ? bot_start (command, &error) : NULL;
  g_autoptr (json_object) result = bot ? command_run (command, bot, args, &error) : NULL;
  /* A reader that has seen enough, such as head, ends the program quietly. */
  signal (SIGPIPE, SIG_DFL);
  if (result == NULL || !result_print (bot, command, args, result, &error))
    return exit_status (error, command);

  if (json_get (result, "ok") == NULL || json_get_bool (result, "ok"))
    return EXIT_SUCCESS;
  JSON_FOREACH (entry, json_get (result, "errors"))
    if (json_get_string (entry, "message") != NULL)
      terminal_complain (json_get_string (entry, "message"));
  return EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  signal (SIGPIPE, SIG_IGN);
  /* A file-size limit then gives an error to report, like a full disk. */
  signal (SIGXFSZ, SIG_IGN);
  if (argc == 2 && g_str_equal (argv[1], GIT_FETCH_ARGUMENT))
    return git_fetch_main ();

  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = g_strdupv (argv);
  if (!global_options_take (&words, &error))
    return exit_status (error, NULL);
  if (wants_version)
    return puts ("regbot " REGBOT_VERSION) < 0;
  if (!wants_help && words[1] != NULL)
    return words_run (words + 1);

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add_many (builder, "help", "--", NULL);
  g_strv_builder_addv (builder, (const char **)words + 1);
  g_auto (GStrv) help = g_strv_builder_end (builder);
  return words_run (help);
}
