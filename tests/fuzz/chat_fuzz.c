/* Whatever is typed parses or is refused with a reason, and whatever is echoed stays text. */
#include "adapters/chat/interpret.h"
#include "adapters/chat/markup.h"
#include "adapters/chat/typed.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static guint
count_of (const char *text, const char *part)
{
  guint count = 0;
  for (const char *at = strstr (text, part); at != NULL; at = strstr (at + 1, part))
    count++;
  return count;
}

static void
echo_check (const char *value, ChatType type)
{
  g_autoptr (GString) escaped = g_string_new (NULL);
  markup_escape (escaped, value);
  g_autofree char *markup = g_strdup_printf ("**%1$s** `%1$s` <%1$s|%1$s>\n```%1$s```", escaped->str);
  g_autofree char *message = markup_convert (markup, type);

  g_assert_true (g_utf8_validate (message, -1, NULL));
  g_assert_cmpuint (count_of (message, "@"), ==, count_of (message, "@\u200b"));
  g_assert_cmpuint (count_of (message, "<"), ==,
                    count_of (message, type == CHAT_SLACK ? "<http" : "<\u200b"));
  g_assert_cmpuint (count_of (message, "`") % 2, ==, 0);
  g_assert_cmpuint (count_of (message, "`"), <=, 8);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *delivered = g_strndup ((const char *)data, size);
  g_autofree char *typed = typed_restore (delivered, size % 2 == 0);
  g_assert_true (g_utf8_validate (typed, -1, NULL));

  g_autoptr (GError) error = NULL;
  const Command *command = NULL;
  g_autoptr (json_object) args = chat_interpret (typed, &command, &error);
  g_assert_true ((args == NULL) == (error != NULL));
  g_assert_true (args == NULL || command_is_offered (command, AS_VISITOR));

  echo_check (delivered, CHAT_SLACK);
  echo_check (delivered, CHAT_MATTERMOST);
  /* A site's own template can hold anything. */
  g_free (markup_convert (delivered, size % 2 == 0 ? CHAT_SLACK : CHAT_MATTERMOST));
  return 0;
}
