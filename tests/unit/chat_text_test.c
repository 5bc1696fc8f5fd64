#include "adapters/chat/markup.h"
#include "adapters/chat/slack_signature.h"
#include "adapters/chat/typed.h"
#include "bot/util/error.h"

#define ZWSP "\u200b"

/* Slack's published example. */
static const char secret[] = "8f742231b10e8888abcd99yyyzzz85a5";
static const char signature[] = "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503";
static const char body[] =
    "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&"
    "channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&"
    "response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%"
    "2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c";

static void
test_signature (void)
{
  const gint64 sent = 1531420618;
  g_autoptr (GString) text = g_string_new (body);
  g_assert_true (slack_signature_is_valid (secret, "1531420618", signature, text, sent));
  g_assert_true (slack_signature_is_valid (secret, "1531420618", signature, text, sent + 300));
  g_assert_true (slack_signature_is_valid (secret, "1531420618", signature, text, sent - 300));
  g_assert_false (slack_signature_is_valid (secret, "1531420618", signature, text, sent + 301));
  g_assert_false (slack_signature_is_valid (secret, "1531420618", signature, text, sent - 301));
  g_assert_false (slack_signature_is_valid (secret, "1531420619", signature, text, sent));
  g_assert_false (slack_signature_is_valid (secret, NULL, signature, text, sent));
  g_assert_false (slack_signature_is_valid (secret, "1531420618", NULL, text, sent));
  g_assert_false (slack_signature_is_valid (secret, "1531420618", "v0=", text, sent));
  g_assert_false (slack_signature_is_valid ("", "1531420618", signature, text, sent));
  g_string_append_c (text, '\0');
  g_assert_false (slack_signature_is_valid (secret, "1531420618", signature, text, sent));
}

static void
test_words (void)
{
  static const struct
  {
    const char *delivered, *words;
  } cases[] = {
    { "link 123 “dial <http://api.example.com|api.example.com> &amp; wait”",
      "link¦123¦dial api.example.com & wait" },
    { "search &amp;lt;", "search¦&lt;" },
    { "search &lt;nil&gt; <nil>", "search¦<nil>¦<nil>" },
    { "bug <https://bz.example/show_bug.cgi?id=7&amp;x=1>", "bug¦https://bz.example/show_bug.cgi?id=7&x=1" },
    { "bug <https://bz.example/7|Bug 7: it hangs>", "bug¦https://bz.example/7" },
    { "answer 1 who ask <@U123|ann> in <#C1|ci>", "answer¦1¦who¦ask¦@ann¦in¦#ci" },
    { "search\u00a0‘a b’ —since 2d –job x", "search¦a b¦--since¦2d¦--job¦x" },
    { "search `\\d+ pods?\\b`", "search¦\\d+ pods?\\b" },
    { "link 1 \"secret \"tls\" not found\" --force", "link¦1¦secret \"tls\" not found¦--force" },
    { "link 1 'can't reach it'", "link¦1¦can't reach it" },
    { "answer 1 why it doesn’t", "answer¦1¦why¦it¦doesn't" },
    { "rule --job=\"a b\" \"\"", "rule¦--job=a b¦" },
    { "link 1 ```\na `b` c\n```", "link¦1¦a `b` c" },
    { "search \xff", "search¦\ufffd" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *typed = typed_restore (cases[i].delivered, TRUE);
      g_autoptr (GString) words = g_string_new (NULL);
      for (const char *at = typed; *at != '\0';)
        {
          g_autofree char *word = typed_take_word (&at, NULL);
          g_string_append_printf (words, "%s%s", words->len > 0 ? "¦" : "", word);
        }
      g_assert_cmpstr (words->str, ==, cases[i].words);
    }

  g_autoptr (GError) error = NULL;
  const char *unclosed = "\"open";
  g_assert_null (typed_take_word (&unclosed, &error));
  g_assert_error (error, REGBOT_ERROR, ERROR_USAGE);
}

static void
test_unfence (void)
{
  static const char *const cases[][2] = {
    { " ```\none\ntwo\n``` ", "one\ntwo" },
    { "`one`", "one" },
    { "`one` two", "`one` two" },
    { "```", "```" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = typed_unfence (cases[i][0]);
      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

static char *
fill (const char *template, const char *value, ChatType dialect)
{
  g_autoptr (GString) escaped = g_string_new (NULL);
  g_autoptr (GString) markup = g_string_new (template);
  markup_escape (escaped, value);
  g_string_replace (markup, "%", escaped->str, 0);
  return markup_convert (markup->str, dialect);
}

static void
test_markup (void)
{
  static const struct
  {
    const char *template, *value, *slack, *mattermost;
  } cases[] = {
    { "**%**", "Bug 1", "*Bug 1*", "**Bug 1**" },
    { "%", "<!channel> @here", "&lt;!channel&gt; @" ZWSP "here", "<" ZWSP "!channel\\> @" ZWSP "here" },
    { "%", "[pay](http://x)", "[pay](http://x)", "\\[pay\\](http://x)" },
    { "`%`", "a`b\n\\d*", "`a'b \\d*`", "`a'b \\d*`" },
    { "a `%` b", "", "a  b", "a  b" },
    { "```%```\nafter", "x\n```\ny", "```\nx\n'''\ny\n```\nafter", "```\nx\n'''\ny\n```\nafter" },
    { "<%|run>", "https://ci/a b?x=1&y=(|>", "<https://ci/a%20b?x=1&amp;y=%28%7C%3E|run>",
      "[run](https://ci/a%20b?x=1&y=%28%7C%3E)" },
    { "<%|run>", "!channel", "run", "run" },
    { "<%|run>", "", "run", "run" },
    { "<http://a|%>", "x> y]", "<http://a|x&gt; y]>", "[x\\> y\\]](http://a)" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *slack = fill (cases[i].template, cases[i].value, CHAT_SLACK);
      g_autofree char *mattermost = fill (cases[i].template, cases[i].value, CHAT_MATTERMOST);
      g_assert_cmpstr (slack, ==, cases[i].slack);
      g_assert_cmpstr (mattermost, ==, cases[i].mattermost);
    }
}

static void
test_long_message (void)
{
  g_autoptr (GString) value = g_string_new (NULL);
  for (int i = 0; i < 5000; i++)
    g_string_append (value, "é&");
  g_autofree char *text = fill ("```%```", value->str, CHAT_SLACK);
  g_assert_cmpuint (strlen (text), <, 4000);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_true (g_str_has_suffix (text, "…\n```"));
  g_assert_cmpuint (strlen (text), >=, MARKUP_MAX_SIZE);
}

static void
test_long_table (void)
{
  g_autoptr (GString) table = g_string_new (NULL);
  for (int i = 0; i < 500; i++)
    g_string_append (table, "some job  12345 runs\n");
  g_autofree char *text = fill ("```%```", table->str, CHAT_SLACK);
  g_assert_true (g_str_has_suffix (text, "12345 runs\n…\n```"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chat/signature", test_signature);
  g_test_add_func ("/chat/words", test_words);
  g_test_add_func ("/chat/unfence", test_unfence);
  g_test_add_func ("/chat/markup", test_markup);
  g_test_add_func ("/chat/long-message", test_long_message);
  g_test_add_func ("/chat/long-table", test_long_table);
  return g_test_run ();
}
