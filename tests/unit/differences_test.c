#include "bot/views/differences.h"

static char *
spell (json_object *stretches)
{
  GString *line = g_string_new (NULL);
  JSON_FOREACH (stretch, stretches)
    g_string_append_printf (line, json_get_bool (stretch, "differs") ? "[%s]" : "%s",
                            json_get_string (stretch, "text"));
  return g_string_free (line, FALSE);
}

static void
test_marks (void)
{
  static const char *const cases[][4] = {
    { "no route to host", " no  route to host\n", "no route to host", "no route to host" },
    { "pod a1 is gone", "pod b2 is gone", "pod [a1] is gone", "pod [b2] is gone" },
    { "dial 10.0.3.7: refused", "dial 11.1.4.8: refused", "dial [10.0.3.7]: refused",
      "dial [11.1.4.8]: refused" },
    { "error: disk is full", "disk is full", "[error: ]disk is full", "disk is full" },
    { "größe über 5", "größe unter 5", "größe [über] 5", "größe [unter] 5" },
    { "", "only here", "", "[only here]" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (json_object) view = differences_view (cases[i][0], cases[i][1]);
      g_autofree char *in_run = spell (json_get (view, "in_run")),
                      *in_bug = spell (json_get (view, "in_bug"));
      g_assert_cmpstr (in_run, ==, cases[i][2]);
      g_assert_cmpstr (in_bug, ==, cases[i][3]);
      g_assert_cmpint (json_get_bool (view, "same"), ==, i == 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/differences/marks", test_marks);
  return g_test_run ();
}
