/* The report as a document, with users' text escaped for each format. */
#include "bot/report/report.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

/* For a field between double quotes. A spreadsheet runs a cell that starts like a formula, even a quoted one.
 */
static void
escape_csv (GString *out, const char *text)
{
  g_autofree char *line = text_one_line (text);
  if (*line != '\0' && strchr ("=+-@", *line) != NULL)
    g_string_append_c (out, '\'');
  g_autoptr (GString) field = g_string_new (line);
  g_string_replace (field, "\"", "\"\"", 0);
  g_string_append (out, field->str);
}

char *
report_render (Bot *bot, json_object *facts, const char *format, GError **error)
{
  static const struct
  {
    const char *name, *template;
    Escape escape;
  } formats[] = {
    { "markdown", "report/markdown", escape_markdown },
    { "html", "report/html", escape_html },
    { "csv", "report/csv", escape_csv },
  };
  if (g_ascii_strcasecmp (format, "json") == 0)
    return g_strconcat (json_format (facts), "\n", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strcasecmp (formats[i].name, format) == 0)
      return templates_render (bot->templates, formats[i].template, facts, formats[i].escape, error);
  return fail_null_with (error, ERROR_USAGE, "'%s' is not a format; choose markdown, html, csv or json",
                         format);
}
