#include "adapters/chat/interpret.h"
#include "adapters/chat/typed.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

static const char *
after_word (const char *text)
{
  text += strcspn (text, TYPED_SPACES);
  return text + strspn (text, TYPED_SPACES);
}

/* Typed all day, so `approve` stands for `actions approve`. */
static const char *const shorthands[] = { "approve", "reject", "undo", NULL };

static const Command *
take_command (const char **cursor, GError **error)
{
  const char *second = after_word (*cursor);
  g_autofree char *first_word = g_ascii_strdown (*cursor, strcspn (*cursor, TYPED_SPACES));
  g_autofree char *second_word = g_strndup (second, strcspn (second, TYPED_SPACES));
  char *const *rest = NULL;
  *cursor = second;
  if (g_strv_contains (shorthands, first_word))
    return command_find ((char *[]){ "actions", first_word, NULL }, AS_VISITOR, &rest, error);

  char *words[] = { *first_word ? first_word : "help", *second_word ? second_word : NULL, NULL };
  const Command *command = command_find (words, AS_VISITOR, &rest, error);
  const char *meant = command == NULL ? text_nearest (first_word, shorthands) : NULL;
  if (meant != NULL)
    {
      g_clear_error (error);
      return fail_null_with (error, ERROR_USAGE, "there is no command '%s'; did you mean '%s'?", first_word,
                             meant);
    }
  if (rest == words + 2)
    *cursor = after_word (second);
  return command;
}

/* The command's option that @text starts with, or NULL. */
static const Param *
option_at (const Command *command, const char *text)
{
  if (strncmp (text, "--", 2) != 0)
    return NULL;
  g_autofree char *name = g_strdelimit (g_strndup (text + 2, strcspn (text + 2, "=" TYPED_SPACES)), "-", '_');
  for (const Param *param = command->params; param != NULL && param->name != NULL; param++)
    if (!(param->flags & PARAM_POSITIONAL) && g_str_equal (param->name, name))
      return param;
  return NULL;
}

/* How many positional words come before the command's free text; -1 when it takes none. */
static int
free_text_position (const Command *command)
{
  int position = 0;
  for (const Param *param = command->params; param != NULL && param->name != NULL; param++)
    {
      if (!(param->flags & PARAM_POSITIONAL) || !param_is_offered (param, AS_VISITOR))
        continue;
      if (param->flags & PARAM_REST)
        return position;
      position++;
    }
  return -1;
}

static char *
take_free_text (const Command *command, const char **cursor, gboolean options_ended)
{
  const char *start = *cursor;
  g_autofree char *word = typed_take_word (cursor, NULL);
  if (word != NULL && (**cursor == '\0' || (!options_ended && option_at (command, *cursor) != NULL)))
    return g_steal_pointer (&word);

  gboolean takes_all = options_ended || strchr (start, '\n') != NULL;
  for (*cursor = start; **cursor != '\0' && (takes_all || option_at (command, *cursor) == NULL);)
    *cursor = after_word (*cursor);
  g_autofree char *text = g_strndup (start, *cursor - start);
  return typed_unfence (text);
}

static gboolean
take_option (const Param *option, const char **cursor, GPtrArray *options, GError **error)
{
  char *word = typed_take_word (cursor, error);
  if (word == NULL)
    return FALSE;
  g_ptr_array_add (options, word);
  if (option == NULL || option->type == PARAM_FLAG || strchr (word, '=') != NULL || **cursor == '\0')
    return TRUE;

  g_autofree char *value = typed_take_word (cursor, error);
  if (value == NULL)
    return FALSE;
  options->pdata[options->len - 1] = g_strconcat (word, "=", value, NULL);
  g_free (word);
  return TRUE;
}

/* The options, "--" and then the positional words, as command_parse () takes them. */
static GPtrArray *
take_words (const Command *command, const char *at, GError **error)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (GPtrArray) positionals = g_ptr_array_new_with_free_func (g_free);
  gboolean options_ended = FALSE;
  while (*at != '\0')
    {
      gboolean dashes = !options_ended && strncmp (at, "--", 2) == 0;
      gboolean at_free_text = (int)positionals->len == free_text_position (command);
      const Param *option = dashes ? option_at (command, at) : NULL;
      if (dashes && strcspn (at, TYPED_SPACES) == 2)
        {
          options_ended = TRUE;
          at = after_word (at);
        }
      else if (dashes && (option != NULL || !at_free_text))
        {
          if (!take_option (option, &at, words, error))
            return NULL;
        }
      else
        {
          char *word =
              at_free_text ? take_free_text (command, &at, options_ended) : typed_take_word (&at, error);
          if (word == NULL)
            return NULL;
          g_ptr_array_add (positionals, word);
        }
    }
  g_ptr_array_add (words, g_strdup ("--"));
  for (guint i = 0; i < positionals->len; i++)
    g_ptr_array_add (words, g_strdup (positionals->pdata[i]));
  return g_steal_pointer (&words);
}

json_object *
chat_interpret (const char *typed, const Command **out_command, GError **error)
{
  g_autofree char *text = g_strstrip (g_strdup (typed));
  const char *at = text;
  *out_command = take_command (&at, error);
  g_autoptr (GPtrArray) words = *out_command ? take_words (*out_command, at, error) : NULL;
  return words ? command_parse (*out_command, (char *const *)words->pdata, AS_VISITOR, error) : NULL;
}
