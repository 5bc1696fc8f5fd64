/* The one table of commands, which the terminal, chat and HTTP all call. To add one, define
 *
 *   static const Param params[] = { { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED }, { 0 } };
 *   const Command command_verify = { "verify", verify_run, params };
 *
 * at the start of a line, in any source file. Write its help in templates/help/verify.txt: a one-line
 * summary, a blank line, what each parameter means, and a line that starts with "Example". Write its output
 * in templates/terminal/verify.mustache, where tabs make a table. In those names, spaces become dashes. */
#pragma once

#include "bot/bot.h"

typedef enum
{
  PARAM_TEXT,
  PARAM_JOBS,     /* typed as a job's name, a part of one or a glob; given as a name or a glob */
  PARAM_FLAG,     /* read with json_get_bool () */
  PARAM_COUNT,    /* 0 or more; read with json_get_int (), like the next three */
  PARAM_DURATION, /* typed as 14d, given in seconds */
  PARAM_TIME,     /* typed in ISO 8601, given in seconds */
  PARAM_BUG,      /* as bug_reference_parse () reads it. One that the asker may not see is refused. */
  PARAM_SUBJECT,  /* a PARAM_BUG, or else a cluster's id; read with args_get_subject () */
} ParamType;

typedef enum
{
  PARAM_POSITIONAL = 1 << 0, /* otherwise an option: the name blocked_edge is typed --blocked-edge */
  PARAM_REQUIRED = 1 << 1,
  PARAM_MANY = 1 << 2,  /* an array: a repeated option, or all the remaining words */
  PARAM_REST = 1 << 3,  /* all the remaining words as one text */
  PARAM_LOCAL = 1 << 4, /* names a file on this machine, so only the terminal takes it */
} ParamFlags;

typedef struct
{
  const char *name; /* its key in the arguments */
  ParamType type;
  ParamFlags flags;
  const char *fallback; /* as it would be typed */
} Param;

typedef enum
{
  COMMAND_WRITES = 1 << 0,     /* changes something, so chat and HTTP ask for authority */
  COMMAND_LOCAL = 1 << 1,      /* only on the terminal */
  COMMAND_STANDALONE = 1 << 2, /* runs without a configuration or a store */
  COMMAND_LONG_LIST = 1 << 3,  /* without --json or --limit, the terminal prints only the first rows */
  COMMAND_VERDICT = 1 << 4,    /* exit status 1 is one of its answers, so every error exits with 2 */
} CommandFlags;

typedef struct
{
  const char *name; /* one word or two: "runs", "rule add" */
  /* Gives a new object or array, or NULL with @error. An object with "ok": false is shown, and exits with 1.
   */
  json_object *(*run) (Bot *bot, json_object *args, GError **error);
  const Param *params; /* may be NULL */
  CommandFlags flags;
} Command;

/* Every command, sorted by name; NULL ends it. */
const Command *const *command_table (void);

gboolean command_is_offered (const Command *command, Capabilities capabilities);
gboolean param_is_offered (const Param *param, Capabilities capabilities);

/* The command with the longest name that starts @words. @out_rest points at the words after the name.
 * The error, ERROR_USAGE, suggests the nearest command. */
const Command *command_find (char *const *words, Capabilities capabilities, char *const **out_rest,
                             GError **error);

/* Typed words as arguments for command_run (). After a word "--", nothing is an option. */
json_object *command_parse (const Command *command, char *const *words, Capabilities capabilities,
                            GError **error);

/* Checks and converts @args (an object of texts, numbers, booleans and arrays; or NULL), and runs the
 * command. The result has been through restricted_filter (). Whether the asker may run a COMMAND_WRITES is
 * for the caller to check. */
json_object *command_run (const Command *command, Bot *bot, json_object *args, GError **error);

/* command_run () by name, for pages and for commands that build on others. */
json_object *command_call (const char *name, Bot *bot, json_object *args, GError **error);

/* {name, usage, summary, text, writes} */
json_object *command_help (const Command *command, Capabilities capabilities);

/* The name of @command's template in @folder, such as terminal/rule-add. The caller frees it. */
char *command_template (const Command *command, const char *folder);

/* The cluster's id is borrowed from @args. */
Subject args_get_subject (json_object *args, const char *key);
