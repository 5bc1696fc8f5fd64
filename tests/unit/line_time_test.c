#include "bot/text/line_time.h"
#include "bot/util/clock.h"

#include <string.h>

static gint64
at (const char *text)
{
  gint64 time = 0;
  g_assert_true (text == NULL || time_parse (text, &time, NULL));
  return time;
}

static void
test_formats (void)
{
  static const char noon[] = "2020-09-01T12:00:05Z";
  static const char *const cases[][2] = {
    { "2020-09-01T12:00:05.123456789Z started", noon },
    { "2020-09-01T14:00:05+02:00 started", noon },
    { "2020-09-01 07:00:05.5 -0500 EST started", noon },
    { "2020-09-01 12:00:05,120 - INFO", noon },
    { "2020/09/01 12:00:05 Running pod", noon },
    { "Sep 01 12:00:05.000123 ip-10-0-1-2 hyperkube[1]: E0831 01:02:03.4 x", noon },
    { "Sep  1 12:00:05 host sshd", noon },
    { "Sep 1 12:00:05.120: INFO: waiting", noon },
    { "E0901 12:00:05.123456       1 reflector.go:178]", noon },
    { "[task 2020-09-01T12:00:05.100Z] 09:00:00 INFO", noon },
    { "time=\"2020-09-01T12:00:05Z\" level=info", noon },
    { "{\"level\":\"warn\",\"ts\":\"2020-09-01T12:00:05.1Z\"}", noon },
    { "INFO[2020-09-01T12:00:05Z] Running", noon },
    { "[12:00:05] compiling", noon },
    { "12:00:05", noon },
    { "23:59:00 the evening before", "2020-08-31T23:59:00Z" },
    { "took 12:00:05", NULL },
    { "ether 0a:12:00:05:ff:01", NULL },
    { "certificate is not valid for this use before 2020-09-01T12:00:05Z", NULL },
    { "2020-02-30T12:00:05Z", NULL },
    { "25:00:00 no", NULL },
    { "12:00:0", NULL },
    { "", NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i][0]);
      g_assert_cmpint (line_time (cases[i][0], strlen (cases[i][0]), at ("2020-09-01T10:00:00Z")), ==,
                       at (cases[i][1]));
    }
}

static void
test_new_year (void)
{
  g_assert_cmpint (line_time ("Jan 01 00:10:00", 15, at ("2020-12-31T23:00:00Z")), ==,
                   at ("2021-01-01T00:10:00Z"));
  g_assert_cmpint (line_time ("I1231 23:50:00", 14, at ("2021-01-01T01:00:00Z")), ==,
                   at ("2020-12-31T23:50:00Z"));
}

static void
test_fraction (void)
{
  const char *line = "2020-09-01T12:00:05.123456789Z";
  g_assert_cmpint (line_time_usec (line, strlen (line), 0), ==,
                   at ("2020-09-01T12:00:05Z") * G_USEC_PER_SEC + 123456);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/line-time/formats", test_formats);
  g_test_add_func ("/line-time/new-year", test_new_year);
  g_test_add_func ("/line-time/fraction", test_fraction);
  return g_test_run ();
}
