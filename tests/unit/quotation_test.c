/* What a comment quotes, however people paste it. */
#include "bot/match/bugs/passage.h"
#include "bot/model/indexed_bug.h"

/* A line for each search link, and for each line that may be evidence or names a test. */
static char *
describe (const char *comment)
{
  static const char *const kinds[] = { [LINE_MESSAGE] = "message",
                                       [LINE_DETAIL] = "detail",
                                       [LINE_OUTPUT] = "output",
                                       [LINE_FRAME] = "frame",
                                       [LINE_TEST] = "test" };
  g_autoptr (Bug) bug = bug_new_inaccessible (1);
  bug_add_comment (bug, &(BugComment){ .text = (char *)comment });
  g_autoptr (GPtrArray) passages = g_ptr_array_new_with_free_func ((GDestroyNotify)passage_free);
  passages_read (bug, 0, NULL, NULL, passages);
  const Passage *passage = passages->pdata[passages->len - 1];

  GString *lines = g_string_new (NULL);
  for (guint i = 0; i < passage->searches->len; i++)
    {
      const SearchLink *search = passage->searches->pdata[i];
      g_string_append_printf (lines, "search %s%s%s\n", search->regex, search->jobs != NULL ? " in " : "",
                              search->jobs != NULL ? search->jobs : "");
    }
  for (guint i = 0; i < passage->lines->len; i++)
    {
      const Line *line = line_at (passage->lines, i);
      if (line->kind < G_N_ELEMENTS (kinds) && kinds[line->kind] != NULL)
        g_string_append_printf (lines, "%s %s\n", kinds[line->kind], line->text);
    }
  return g_strchomp (g_string_free (lines, FALSE));
}

typedef struct
{
  const char *name, *comment, *expected;
} Case;

static const Case cases[] = {
  { "prose",
    "I think the mount failed, but we are not sure.\n\nCould it be the disk (see https://a.example/b?c=1)?",
    "" },
  { "markdown-fence", "It fails:\n```text\nmount failed\n```\nThe mount failed twice.",
    "message mount failed" },
  { "fence-on-one-line", "We see ``` mount failed ``` again", "message mount failed" },
  { "jira-fence", "{code:java}\nmount failed\n{code}\n{noformat}disk ready{noformat}",
    "message mount failed\noutput disk ready" },
  { "paste-with-gaps", " ✘ Rounds up\n\n   The total is not what it should be.\n\nThe total is not right.",
    "test Rounds up\nmessage The total is not what it should be." },
  { "crlf", "```\r\nmount failed\r\n```\r\n", "message mount failed" },
  { "quoted", "> > error: mount failed: disk is busy", "message error: mount failed: disk is busy" },
  { "wrapped-before-a-number",
    "> Caused by: java.io.IOException: the tariff server answered with status\n> 503 for all zones",
    "message java.io.IOException: the tariff server answered with status 503 for all zones" },
  { "mark-in-source",
    "    def test_pay():\n        cart = Cart()\n>       cart.refuse(error)\nE       KeyError: 'tax'",
    "message KeyError: 'tax'" },
  { "in-a-sentence", "I keep seeing \"mount of volume failed\" and \"all is well here\" today.",
    "message mount of volume failed\noutput all is well here" },
  { "in-single-quotes", "I don't know why we get 'mount failed: can't lock it' and it's odd.",
    "message mount failed: can't lock it" },
  { "in-curly-quotes", "I keep seeing “mount of volume failed” today.", "message mount of volume failed" },
  { "in-jira-braces", "I keep seeing {{mount of volume failed}} today.", "message mount of volume failed" },
  { "after-an-unclosed-quote", "I think my 5\" disk is why we see `mount of volume failed` today.",
    "message mount of volume failed" },
  { "yaml-quoted", "  message: 'mount failed: disk\n    is busy'\n  reason: Failed",
    "message mount failed: disk is busy\noutput reason: Failed" },
  { "yaml-plain", "- message: mount failed since the\n    disk is busy",
    "message mount failed since the disk is busy" },
  { "yaml-folded", "message: >-\n  mount failed:\n  disk is busy", "message mount failed: disk is busy" },
  { "yaml-double-quoted", "message: \"mount failed:\\\n  \\ disk is busy\"",
    "message mount failed: disk is busy" },
  { "json-escaped",
    "  \"message\": \"mount \\\"a\\u0026b\\\" failed\\nE0530 08:51:18.5 1 a.go:1] disk is gone\",",
    "message mount \"a&b\" failed\nmessage disk is gone" },
  { "json-escaped-twice",
    "Aug 17 01:42:32.148: INFO: stdout: \"{\\\"status\\\":\\\"firing and firing and firing and firing\\\","
    "\\\"err\\\":\\\"mount \\\\\\\"data\\\\\\\" failed for good\\\"}\"",
    "output stdout: \"{\"status\":\"firing and firing and firing and firing\"\nmessage mount \"data\" failed "
    "for good" },
  { "windows-path", "error: cannot open C:\\new\\table", "message error: cannot open C:\\new\\table" },
  { "wrapped",
    "> E0107 04:34:59.284516 19 sync.go:190] mount of the volume named data failed\n> after the attach: disk "
    "is busy\n"
    "> E0107 04:35:00.284516 19 sync.go:190] giving up",
    "message mount of the volume named data failed after the attach: disk is busy\nmessage giving up" },
  { "not-wrapped",
    "error: mount of the volume named data failed after the attach: disk is busy\nerror: giving up: no disk",
    "message error: mount of the volume named data failed after the attach: disk is busy\nmessage error: "
    "giving up: no disk" },
  { "run-together",
    "I think this is it I0924 06:03:54.005617 328 update.go:89] drain begins Oct 06 02:40:09 host "
    "kubelet[1]: "
    "E1006 02:28:25.6 31 update.go:98] drain failed $ oc get nodes",
    "output drain begins\nmessage drain failed" },
  { "grep", "12:Apr 21 05:10:19 host crio[13]: [error] no network", "message no network" },
  { "table", "version   4.5.0   True   146m    Unable to apply the update",
    "message Unable to apply the update" },
  { "commands-and-code", "```\n[root@box-1 data]# oc get failed pods\n$ make fail\nif (failed) {\n```", "" },
  { "tests",
    "[sig-node] Pods should start\nfailed: (1m) 2020-04-21T06:36:09 \"[Slow] Disks should mount [Serial]\"\n"
    "--- FAIL: TestMount/busy (0.2s)\nFAILED tests/test_a.py::test_b",
    "test [sig-node] Pods should start\ntest [Slow] Disks should mount [Serial]\ntest TestMount/busy\n"
    "test tests/test_a.py::test_b" },
  { "traces",
    "\tat com.shop.Cart.add(Cart.java:12)\n#3  0x00007ffff6f6 in cart_add () from libshop.so\n"
    "  File \"cart.py\", line 9, in add\nshop.(*Cart).Add(0xc0001, 0x2)\n\t/go/src/shop/cart/add.go:12 +0x1d",
    "frame at com.shop.Cart.add(Cart.java:<n>)\nframe #<n> <id> in cart_add () from libshop.so\n"
    "frame File \"cart.py\", line <n>, in add\nframe shop.(*Cart).Add(<id>, <id>)\nframe "
    "<path>/cart/add.go:<n> +<id>" },
  { "search",
    "See [this](https://search.example.com/?search=a+b.*c%3A&maxAge=48h&name=e2e-gcp&search=(d|e)).",
    "search a b.*c: in e2e-gcp\nsearch (d|e) in e2e-gcp" },
  { "search-without-jobs", "https://ci.example.com/?maxAge=1h&amp;search=x&name=", "search x" },
  { "no-ci-search", "Look at https://wiki.example.com/w?search=mount+failed, please.", "" },
  { "broken-search", "https://search.example.com/?search=%zz&search=%00&search=%ff&search=", "" },
};

static void
test_case (gconstpointer data)
{
  const Case *expectation = data;
  g_autofree char *found = describe (expectation->comment);
  g_assert_cmpstr (found, ==, expectation->expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/quotation/", cases[i].name, NULL);
      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
