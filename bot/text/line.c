#include "bot/text/line.h"

#include "bot/text/normalise.h"
#include "bot/text/prefix.h"
#include "bot/text/prose.h"
#include "bot/text/shape.h"
#include "bot/text/unwrap.h"

#include <string.h>

#define MAX_ESCAPED_LINE (16 * 1024) /* room for a log that is escaped into one line */

void
line_free (Line *line)
{
  g_free (line->printed);
  g_free (line->message);
  g_free (line->text);
  g_array_unref (line->words);
  g_free (line->values);
  g_free (line->name);
  g_free (line->file);
  g_free (line);
}

static char *
stretch_dup (Stretch excerpt)
{
  return excerpt.start != NULL ? g_strndup (excerpt.start, excerpt.length) : NULL;
}

static Line *
line_new (LineKind kind, LineTrait traits, const char *printed, const char *message)
{
  GString *text = g_string_sized_new (strlen (message));
  g_autoptr (GString) values = g_string_new (NULL);
  normalise_message (message, text, values);
  if (kind == LINE_MESSAGE || kind == LINE_DETAIL || kind == LINE_OUTPUT)
    traits |= tools_message_traits (message);

  printed += strspn (printed, " \t");
  Line *line = g_new0 (Line, 1);
  line->kind = kind;
  line->traits = traits;
  line->printed = g_strchomp (g_utf8_make_valid (printed, strnlen (printed, MAX_LINE_READ)));
  line->message = g_strdup (message);
  line->text = g_string_free (text, FALSE);
  line->words = words_split (line->text);
  line->values = traits & TRAIT_COMPARES || kind == LINE_DETAIL ? g_strdup (values->str) : NULL;
  return line;
}

Line *
line_of_test (const char *name)
{
  char clean[MAX_LINE_READ + 1];
  clean_line (name, -1, clean);
  Line *line = line_new (LINE_TEST, TRAIT_FAILS, name, clean);
  line->name = g_strdup (clean);
  return line;
}

/* A level may stand before the tool's words, or be one of them, as in "ERROR: test_pay (Cart)". */
static gboolean
recognise (const char *clean, const Prefix *prefix, ToolLine *out_known)
{
  if (tools_recognise (clean + prefix->position, out_known)
      || (prefix->stamp < prefix->position && tools_recognise (clean + prefix->stamp, out_known)))
    return TRUE;
  if (prefix->length == prefix->position || !tools_recognise (clean + prefix->length, out_known))
    return FALSE;
  /* What follows a position is a test's own words, however much it is like a tool's. */
  if (out_known->kind != LINE_MESSAGE && !(out_known->traits & TRAIT_INTRODUCES))
    *out_known = (ToolLine){ LINE_OUTPUT };
  return TRUE;
}

/* `reason: Failed`, from a dump of some object's state. */
static gboolean
is_field (const char *text)
{
  const char *key = text + (*text == '"');
  gsize length = strcspn (key, "\": ");
  const char *value = key + length + (key[length] == '"');
  return g_ascii_islower (*key) && *value == ':' && strchr (value + 1 + (value[1] == ' '), ' ') == NULL;
}

static void
judge_words (Line *line, const Prefix *prefix)
{
  gboolean is_marked = prefix->is_error || line->traits & TRAIT_COMPARES;
  if (!is_marked && tools_line_passes (line->message))
    line_discount (line);
  else if (text_is_code (line->text))
    line->kind = LINE_SOURCE;
  else if (!is_field (line->text) && (is_marked || words_report_fault (line->text, line->words)))
    line->kind = LINE_MESSAGE;
}

/* A line with a prefix of its own is a new message, unless the verdict announced it. */
static gboolean
goes_on_from_verdict (const Line *line, const LineContext *context, const Prefix *prefix)
{
  gboolean is_under = line->indent > context->verdict_indent;
  if (!context->in_verdict || prefix->length != prefix->stamp)
    return context->in_verdict && is_under && context->ends_in_colon;
  return is_under || context->ends_in_colon || line->traits & TRAIT_COMPARES;
}

/* Decides what no tool's rule did, from the line's words and from what came before. */
static void
judge_output (Line *line, const LineContext *context, const Prefix *prefix, gboolean is_introduced)
{
  gboolean is_indented = line->indent > context->pending_indent;
  if (is_introduced)
    {
      line->kind = LINE_MESSAGE;
      line->traits |= TRAIT_VERDICT | (context->pending & TRAIT_CAUSED_BY);
    }
  else if (context->in_source || (context->pending & TRAIT_SOURCE_NEXT && is_indented))
    line->kind = LINE_SOURCE;
  else if (goes_on_from_verdict (line, context, prefix))
    line->kind = LINE_DETAIL;
  else
    judge_words (line, prefix);
}

static void
remember (LineContext *context, const Line *line, gboolean is_known)
{
  gboolean goes_on =
      line->kind == LINE_DETAIL || (line->kind == LINE_SCAFFOLD && line->traits == TRAIT_TRACE);
  if (line->kind == LINE_MESSAGE)
    context->verdict_indent = line->indent;
  context->in_verdict =
      line->kind == LINE_MESSAGE ? (line->traits & TRAIT_VERDICT) != 0 : context->in_verdict && goes_on;
  if (line->kind != LINE_SOURCE || line->traits & TRAIT_SOURCE_UNTIL)
    context->in_source =
        (line->traits & TRAIT_SOURCE_UNTIL) != 0 || (context->in_source && line->words->len == 0);
  context->in_message =
      line->kind == LINE_MESSAGE || line->kind == LINE_OUTPUT || (context->in_message && goes_on);
  context->ends_in_colon = line->kind == LINE_MESSAGE && g_str_has_suffix (line->text, ":");
  context->in_paste |= is_known;
  context->pending =
      line->traits | (goes_on || line->kind == LINE_FRAME ? context->pending & TRAIT_INTRODUCES : 0);
  context->pending_indent = line->indent;
}

/* How far the line is indented after the stamp of a log's collector. */
static guint
indent_of (const char *clean, const Prefix *prefix)
{
  guint indent = 0;
  while (indent < prefix->stamp && clean[prefix->stamp - indent - 1] == ' ')
    indent++;
  return indent;
}

/* Of "1: " in a list of causes, or 0. */
static gsize
numbered_length (const char *text)
{
  return shape_length (text, "*: ");
}

/* Whether the line only shows again the data of the message before it. */
static gboolean
follow_dump (LineContext *context, ToolLine *known, guint indent)
{
  gboolean is_news = known->kind == LINE_TEST || known->kind == LINE_MESSAGE;
  context->in_dump &= context->in_paste && indent >= context->dump_indent && !is_news
                      && known->kind != LINE_FRAME && !(known->traits & TRAIT_ENDS);
  if (context->in_dump)
    return TRUE;
  context->in_dump = known->traits & TRAIT_DUMP || (known->traits & TRAIT_DIFF && context->has_diff);
  context->dump_indent = indent;
  context->has_diff = known->traits & TRAIT_DIFF || (context->has_diff && !is_news);
  known->traits &= ~(TRAIT_DUMP | TRAIT_DIFF);
  return FALSE;
}

static Line *
test_line (const ToolLine *known, const char *printed)
{
  g_autofree char *name = stretch_dup (known->name);
  Line *line = line_new (LINE_TEST, known->traits, printed, name);
  line->name = g_steal_pointer (&name);
  return line;
}

/* A detector that gives no trace still says where. */
static Line *
place_line (const ToolLine *known)
{
  char *file = stretch_dup (known->file);
  Line *line = line_new (LINE_FRAME, 0, file, file);
  line->file = file;
  return line;
}

static void
add (GPtrArray *lines, Line *line, gint64 number, guint indent)
{
  line->number = number;
  line->indent = indent;
  g_ptr_array_add (lines, line);
}

void
line_read (LineContext *context, const char *printed, gint64 number, LineOrigin origin, GPtrArray *lines)
{
  char clean[MAX_LINE_READ + 1];
  clean_line (printed, -1, clean);
  Prefix prefix = prefix_read (clean);
  guint indent = indent_of (clean, &prefix);
  if (clean[prefix.position] == '\0')
    {
      context->after_blank = TRUE;
      return;
    }
  /* People do not indent what they write under a paste. */
  context->in_paste &= !context->after_blank || indent > 1;
  context->after_blank = FALSE;

  ToolLine known = { LINE_OUTPUT };
  gboolean is_known = recognise (clean, &prefix, &known);
  /* A call in echoed source looks like Go's frame. */
  if (context->in_source && indent > 0 && known.kind == LINE_FRAME && g_str_has_suffix (clean, "()"))
    known = (ToolLine){ LINE_SOURCE };
  g_autofree char *title = is_known ? NULL : tagged_test_name (clean + prefix.length);
  const char *rest = clean + prefix.length;
  if (title != NULL)
    known = (ToolLine){ LINE_TEST, TRAIT_FAILS | TRAIT_GUESSED, { title, strlen (title) } };
  else if (!is_known && context->pending & TRAIT_TITLE_GOES_ON && indent > context->pending_indent)
    {
      gboolean is_last = g_str_has_suffix (rest, ":");
      known = is_last ? (ToolLine){ LINE_TEST, TRAIT_FAILS | TRAIT_RENAMES, { rest, strlen (rest) - 1 } }
                      : (ToolLine){ LINE_OUTPUT, TRAIT_TITLE_GOES_ON };
    }
  else if (context->pending & TRAIT_INTRODUCES && known.kind == LINE_SCAFFOLD
           && known.traits == TRAIT_GIVES_UP)
    known.traits = TRAIT_TRACE;
  else if (!is_known && context->pending & TRAIT_CAUSED_BY && numbered_length (rest) > 0)
    known =
        (ToolLine){ LINE_MESSAGE, TRAIT_VERDICT | TRAIT_CAUSED_BY,
                    .message = { rest + numbered_length (rest), strlen (rest + numbered_length (rest)) } };
  if (follow_dump (context, &known, indent))
    return;
  if (known.kind == LINE_TEST)
    {
      Line *test = test_line (&known, printed);
      add (lines, test, number, indent);
      remember (context, test, TRUE);
      if (known.message.start == NULL)
        return;
      LineTrait ends = known.traits & TRAIT_RECAP ? known.traits & TRAIT_ENDS : TRAIT_ENDS;
      known = (ToolLine){ LINE_MESSAGE, TRAIT_VERDICT | ends, .message = known.message };
      test->traits &= ~TRAIT_ENDS;
    }

  g_autofree char *message = stretch_dup (known.message);
  const char *start = clean + (known.kind == LINE_FRAME ? prefix.position : prefix.length);
  /* TAP and RSpec put their diagnostics behind a number sign. */
  if (g_str_has_prefix (start, "# ") && (context->in_verdict || context->pending & TRAIT_INTRODUCES))
    start += 1 + strspn (start + 1, " ");
  Line *line = line_new (known.kind, known.traits, printed, message != NULL ? message : start);
  add (lines, line, number, indent);
  gboolean is_introduced = context->pending & TRAIT_INTRODUCES && line->words->len > 0;
  line->name = stretch_dup (known.name);
  if (known.kind == LINE_FRAME)
    {
      line->file = stretch_dup (known.file);
      line->traits |= tools_frame_is_foreign (start) ? TRAIT_FOREIGN : 0;
    }
  else if (line->words->len == 0 && line->values == NULL && !context->in_verdict)
    {
      line->kind = LINE_SCAFFOLD;
      line->traits = is_known ? line->traits : TRAIT_TRACE;
    }
  else if (known.kind == LINE_OUTPUT && !(known.traits & TRAIT_MINOR))
    {
      gboolean may_be_prose = origin == ORIGIN_UNKNOWN && !context->in_paste && !is_introduced;
      if (may_be_prose && line_is_prose (clean, line->text, line->words))
        line->kind = LINE_PROSE;
      else
        judge_output (line, context, &prefix, is_introduced);
    }
  else if ((is_introduced && known.kind == LINE_MESSAGE)
           || (known.kind == LINE_DETAIL && (is_introduced || !context->in_message)))
    judge_output (line, context, &prefix, TRUE);

  /* pytest marks every line of an exception, and only the first is its message. */
  if (line->kind == LINE_MESSAGE && clean[prefix.stamp] == 'E' && clean[prefix.stamp + 1] == ' '
      && context->in_verdict && !(context->pending & TRAIT_ENDS))
    line->kind = LINE_DETAIL;
  if (line->kind == LINE_MESSAGE && context->pending & TRAIT_SOURCE_NEXT
      && g_str_has_prefix (clean + prefix.stamp, "E    "))
    {
      line->kind = LINE_SOURCE;
      line->traits = 0;
    }
  if (line->kind == LINE_MESSAGE && !(line->traits & TRAIT_VERDICT))
    line->traits |= prefix.is_minor ? TRAIT_MINOR : prefix.is_error ? TRAIT_LABELLED : 0;
  remember (context, line, is_known);
  if (known.kind == LINE_MESSAGE && known.file.start != NULL)
    add (lines, place_line (&known), number, indent);
}

void
line_skim (LineContext *context, const char *printed, const CleanLine *clean, gint64 number, GPtrArray *lines)
{
  if (recognise (clean->text, &clean->prefix, &(ToolLine){ 0 }))
    line_read (context, printed, number, ORIGIN_MACHINE, lines);
  else if (clean->text[clean->prefix.position] != '\0' && !context->in_dump)
    *context = (LineContext){ .in_source = context->in_source, .has_diff = context->has_diff };
}

typedef struct
{
  LineContext context;
  GPtrArray *lines;
  gint64 number;
} Collector;

static void
read_piece (const char *piece, gboolean is_marked, gpointer data)
{
  Collector *collector = data;
  line_read (&collector->context, piece, collector->number, is_marked ? ORIGIN_MACHINE : ORIGIN_UNKNOWN,
             collector->lines);
}

GPtrArray *
lines_of_output (const char *text)
{
  Collector collector = { .lines = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free) };
  const char *end = text + strlen (text);
  for (LineWalk walk = { .rest = text }; line_walk_next (&walk);)
    {
      if (walk.line - text > MAX_TEXT_READ / 2 && end - walk.rest > MAX_TEXT_READ / 2)
        continue;
      g_autofree char *line = g_strndup (walk.line, MIN (walk.length, MAX_ESCAPED_LINE));
      collector.number = walk.number;
      unwrap_line (line, TRUE, read_piece, &collector);
    }
  return collector.lines;
}

static void
read_span (const char *span, gpointer data)
{
  Collector *collector = data;
  line_read (&(LineContext){ 0 }, span, collector->number, ORIGIN_MACHINE, collector->lines);
  for (guint i = collector->lines->len; i-- > 0 && line_at (collector->lines, i)->kind != LINE_PROSE;)
    if (line_at (collector->lines, i)->kind != LINE_MESSAGE
        && line_at (collector->lines, i)->kind != LINE_OUTPUT)
      g_ptr_array_remove_index (collector->lines, i);
}

static void
read_comment_piece (const char *piece, gboolean is_marked, gpointer data)
{
  Collector *collector = data;
  guint before = collector->lines->len;
  collector->number++;
  read_piece (piece, is_marked, data);
  if (collector->lines->len > before && line_at (collector->lines, before)->kind == LINE_PROSE)
    prose_find_spans (piece, read_span, collector);
}

GPtrArray *
lines_of_comment (const char *text)
{
  Collector collector = { .lines = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free) };
  unwrap_comment (text, read_comment_piece, &collector);
  return collector.lines;
}

gboolean
line_can_be_evidence (const Line *line)
{
  return line->kind == LINE_MESSAGE || line->kind == LINE_OUTPUT || line->kind == LINE_DETAIL;
}

void
line_discount (Line *line)
{
  line->kind = LINE_SCAFFOLD;
  line->traits = TRAIT_TRACE | (line->traits & TRAIT_ENDS);
  line->is_discounted = TRUE;
}

void
line_take_as_data (Line *line, LineKind kind)
{
  line->kind = kind;
  line->traits &= kind == LINE_DETAIL ? ~TRAIT_VERDICT : ~0;
  if (line->values != NULL)
    return;
  g_autoptr (GString) text = g_string_new (NULL);
  GString *values = g_string_new (NULL);
  normalise_message (line->message, text, values);
  line->values = g_string_free (values, FALSE);
}

char *
line_text_dup (const char *printed)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free);
  line_read (&(LineContext){ 0 }, printed != NULL ? printed : "", 1, ORIGIN_MACHINE, lines);
  return g_strdup (lines->len > 0 ? line_at (lines, lines->len - 1)->text : "");
}
