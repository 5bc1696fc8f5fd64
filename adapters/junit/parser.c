/* Expat behind the repair filter. After a syntax error it starts again at the next case or suite. */
#include "adapters/junit/dotnet.h"
#include "adapters/junit/elements.h"
#include "adapters/junit/repair.h"

#include <expat.h>
#include <string.h>

/* Everything is read inside this, which allows text before a report and several reports in one file. */
#define ROOT "report"

/* Expat remembers every distinct name, so a file of ever new ones is a memory bomb. */
#define MAX_NAME_BYTES ((gsize)1 << 20)

struct ReportParser
{
  XML_Parser expat;
  Repair *repair;
  Elements *elements;
  Dotnet *dotnet; /* takes the place of @elements in such a report */
  TestCaseFunc func;
  gpointer data;
  GString *repaired;
  ReportTotals totals;
  GHashTable *names;
  gsize name_bytes;
  XML_Index fed; /* to Expat, since it last started */
  int depth;
  int faults;
  gboolean is_lost; /* looking for a place to start again */
  gboolean gave_up;
};

static void
note_damage (ReportParser *parser, const char *what)
{
  if (parser->totals.damage == NULL)
    parser->totals.damage = g_strdup (what);
}

static void
give_up (ReportParser *parser, const char *why)
{
  note_damage (parser, why);
  parser->gave_up = TRUE;
  XML_StopParser (parser->expat, XML_FALSE);
}

static void
count_name (ReportParser *parser, const char *name)
{
  if (g_hash_table_contains (parser->names, name))
    return;
  g_hash_table_add (parser->names, g_strdup (name));
  parser->name_bytes += strlen (name);
}

static void
on_open (void *data, const char *name, const char **attributes)
{
  ReportParser *parser = data;
  count_name (parser, name);
  for (const char **attribute = attributes; *attribute != NULL; attribute += 2)
    count_name (parser, *attribute);

  if (!parser->totals.is_document)
    parser->dotnet = dotnet_new (name, parser->func, parser->data, &parser->totals);

  if (++parser->depth > REPORT_MAX_DEPTH)
    give_up (parser, "elements nest deeper than the limit of " G_STRINGIFY (REPORT_MAX_DEPTH));
  else if (parser->name_bytes > MAX_NAME_BYTES)
    give_up (parser, "its different element and attribute names pass the limit of 1 MiB");
  else if (parser->dotnet != NULL)
    dotnet_open (parser->dotnet, name, attributes);
  else
    elements_open (parser->elements, name, attributes);
}

static void
on_close (void *data, const char *name)
{
  ReportParser *parser = data;
  parser->depth--;
  if (parser->dotnet != NULL)
    dotnet_close (parser->dotnet, name);
  else
    elements_close (parser->elements, name);
}

static void
on_text (void *data, const char *text, int length)
{
  ReportParser *parser = data;
  if (parser->dotnet != NULL)
    dotnet_text (parser->dotnet, text, length);
  else
    elements_text (parser->elements, text, length);
}

/* Puts Expat back inside the suites that were open. */
static void
start (ReportParser *parser)
{
  g_autoptr (GString) opening = g_string_new ("<" ROOT ">");
  guint suites = elements_open_suites (parser->elements);
  for (guint i = 0; i < suites; i++)
    g_string_append (opening, "<testsuite>");

  XML_ParserReset (parser->expat, "UTF-8");
  XML_Parse (parser->expat, opening->str, opening->len, XML_FALSE);
  XML_SetUserData (parser->expat, parser);
  XML_SetElementHandler (parser->expat, on_open, on_close);
  XML_SetCharacterDataHandler (parser->expat, on_text);
  parser->fed = opening->len;
  parser->depth = suites;
  parser->is_lost = FALSE;
}

ReportParser *
report_parser_new (TestCaseFunc func, gpointer data)
{
  ReportParser *parser = g_new0 (ReportParser, 1);
  parser->expat = XML_ParserCreate (NULL);
  parser->func = func;
  parser->data = data;
  parser->repair = repair_new ();
  parser->elements = elements_new (func, data, &parser->totals);
  parser->repaired = g_string_new (NULL);
  parser->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  start (parser);
  return parser;
}

static void
note_syntax_error (ReportParser *parser)
{
  g_autofree char *what = g_strdup_printf ("line %lu: %s", XML_GetCurrentLineNumber (parser->expat),
                                           XML_ErrorString (XML_GetErrorCode (parser->expat)));
  note_damage (parser, what);
  elements_abandon_case (parser->elements);
  parser->is_lost = TRUE;
  parser->gave_up |= ++parser->faults >= REPORT_MAX_FAULTS;
}

static const char *
find_restart (const char *text)
{
  while ((text = strstr (text, "<test")) != NULL)
    {
      if (g_str_has_prefix (text, CASE_OPENING) || g_str_has_prefix (text, "<testsuite"))
        return text;
      text++;
    }
  return NULL;
}

static void
parse_repaired (ReportParser *parser)
{
  const char *at = parser->repaired->str;
  const char *end = at + parser->repaired->len;
  while (!parser->gave_up)
    {
      gboolean restarted = parser->is_lost;
      if (restarted && (at = find_restart (at)) == NULL)
        break;
      if (restarted)
        start (parser);

      if (XML_Parse (parser->expat, at, end - at, XML_FALSE) == XML_STATUS_OK)
        {
          parser->fed += end - at;
          break;
        }
      XML_Index fault = XML_GetCurrentByteIndex (parser->expat) - parser->fed;
      at += CLAMP (fault, restarted, end - at);
      note_syntax_error (parser);
    }
  g_string_truncate (parser->repaired, 0);
}

gboolean
report_parser_feed (ReportParser *parser, const char *bytes, gsize length)
{
  repair_feed (parser->repair, bytes, length, FALSE, parser->repaired);
  parse_repaired (parser);
  return !parser->gave_up;
}

ReportTotals
report_parser_finish (ReportParser *parser)
{
  repair_feed (parser->repair, "", 0, TRUE, parser->repaired);
  parse_repaired (parser);
  if (!parser->is_lost && !XML_Parse (parser->expat, "</" ROOT ">", strlen ("</" ROOT ">"), XML_TRUE))
    note_damage (parser, "it is cut short");
  elements_abandon_case (parser->elements);
  if (elements_lack_failures (parser->elements))
    note_damage (parser, "its totals count failures, but it holds no test case");
  if (parser->dotnet != NULL && !dotnet_finish (parser->dotnet))
    note_damage (parser, "it says that the run failed, but no test in it did");

  ReportTotals totals = parser->totals;
  totals.counts_failures |= elements_hide_failures (parser->elements);
  g_clear_pointer (&parser->dotnet, dotnet_free);
  XML_ParserFree (parser->expat);
  repair_free (parser->repair);
  elements_free (parser->elements);
  g_string_free (parser->repaired, TRUE);
  g_hash_table_unref (parser->names);
  g_free (parser);
  return totals;
}
