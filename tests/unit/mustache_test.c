#include "bot/render/mustache.h"
#include "bot/render/table.h"

#define SPECIFICATION "../shared/corpus/mustache"

static const char *
partial_find (const char *name, gpointer partials)
{
  return json_get_string (partials, name);
}

static void
test_rendering (void)
{
  static const struct
  {
    const char *source, *view, *expected;
  } cases[] = {
    { "{{a}} {{{a}}}", "{\"a\": \"<b>\\\"\"}", "&lt;b&gt;&quot; <b>\"" },
    { "{{#a}}\n{{b}}{{c}}\n{{/a}}\n", "{\"a\": [{\"b\": 1}, {\"b\": 2, \"c\": null}], \"c\": 0}", "10\n2\n" },
    { "{{^a}}a{{/a}}{{^b}}b{{/b}}{{^c}}c{{/c}}", "{\"a\": 0, \"b\": \"\", \"c\": {}}", "ab" },
    { "{{=< >=}}<a.b>", "{\"a\": {\"b\": \"{{x}}\"}}", "{{x}}" },
    { "{{#.}}{{{. | percent}}} {{/.}}", "[0, 0.00001, 0.0008, 0.006, 0.125001, 0.999, 1]",
      "0% <0.01% 0.08% 0.6% 13% 99.9% 100% " },
    { "{{a | plural run}}, {{b | first 2 | plural job}}", "{\"a\": 1, \"b\": [1, 2, 3]}", "1 run, 2 jobs" },
    { "{{a | join}}", "{\"a\": {\"platform\": [\"aws\", \"gcp\"], \"arch\": \"arm\"}}",
      "platform aws/gcp, arch arm" },
    { "{{a | join 7}}",
      "{\"a\": {\"job\": [\"one\", \"two\", \"three\", \"four\"], \"os\": [\"a long name\"]}}",
      "job one/two and 2 more, os a long name" },
    { "{{#.}}{{. | hash}} {{/.}}", "[\"24472023dd1c5cd9321d2edf8769c59e80985c40\", \"4.6.0-0.nightly-2020\"]",
      "24472023dd 4.6.0-0.nightly-2020 " },
    { "{{#.}}{{. | over 9}} {{/.}}", "[9, 10]", "false true " },
    { "{{a | short 4}}|{{b | short 4}}", "{\"a\": \"é\\n\\u001b[1mééé\"}", "é é…|" },
    { "{{a | duration}} {{b | time}}", "{\"a\": 5430, \"b\": \"2020-09-01T12:00:30Z\"}",
      "1h30m 2020-09-01 12:00" },
    { "{{#a | is fixed}}yes{{/a}}{{a | url}}", "{\"a\": \"a/b &\"}", "a%2Fb%20%26" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (json_object) view = json_parse (cases[i].view, -1, NULL);
      g_autofree char *text = mustache_render (cases[i].source, view, escape_html, NULL, NULL, NULL);
      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

static void
test_errors (void)
{
  static const char *const cases[][2] = {
    { "a\n{{b", "line 2: a tag is not closed with }}" },
    { "{{#a}}\n\n{{/b}}", "line 3: '/b' closes a" },
    { "{{#a}}", "line 1: the section 'a' is not closed" },
    { "{{a | shout}}", "there is no filter 'shout'" },
    { "{{>self}}", "sections and partials nest more than 100 deep" },
  };
  g_autoptr (json_object) partials = json_parse ("{\"self\": \"{{>self}}\"}", -1, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_assert_null (mustache_render (cases[i][0], NULL, escape_line, partial_find, partials, &error));
      g_assert_cmpstr (error->message, ==, cases[i][1]);
    }
}

static void
test_specification (gconstpointer module)
{
  g_autofree char *path = g_strdup_printf (SPECIFICATION "/%s.json", (const char *)module);
  g_autofree char *source = NULL;
  if (!g_file_get_contents (path, &source, NULL, NULL))
    {
      g_test_skip (SPECIFICATION " is absent");
      return;
    }

  g_autoptr (json_object) specification = json_parse (source, -1, NULL);
  g_assert_cmpuint (json_length (json_get (specification, "tests")), >, 0);
  JSON_FOREACH (test, json_get (specification, "tests"))
    {
      g_autofree char *text = mustache_render (json_get_string (test, "template"), json_get (test, "data"),
                                               escape_html, partial_find, json_get (test, "partials"), NULL);
      g_assert_cmpstr (text, ==, json_get_string (test, "expected"));
    }
}

static void
test_table (void)
{
  g_autofree char *text = table_align ("JOB\tRUNS\tNOTE\né2e\t7\t\nupgrade\t120\t\033[31mred\n\nend\n", NULL);
  g_assert_cmpstr (text, ==, "JOB      RUNS  NOTE\né2e         7\nupgrade   120  red\n\nend\n");
}

int
main (int argc, char **argv)
{
  static const char *const modules[] = { "comments", "delimiters", "interpolation",
                                         "inverted", "partials",   "sections" };
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mustache/rendering", test_rendering);
  g_test_add_func ("/mustache/errors", test_errors);
  g_test_add_func ("/mustache/table", test_table);
  for (gsize i = 0; i < G_N_ELEMENTS (modules); i++)
    {
      g_autofree char *name = g_strconcat ("/mustache/specification/", modules[i], NULL);
      g_test_add_data_func (name, modules[i], test_specification);
    }
  return g_test_run ();
}
