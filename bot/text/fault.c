#include "bot/text/fault.h"

#include "bot/text/marks.h"
#include "bot/text/outline.h"
#include "bot/text/test_name.h"

#include <math.h>
#include <string.h>

#define MAX_STATEMENTS 400

/* A line's score is its standing, plus its substance up to a bound. */
#define STANDING_VERDICT 7.0
#define STANDING_LABELLED 5.0
#define STANDING_MESSAGE 3.0
#define STANDING_MINOR 1.0
#define STANDING_REMARK 0.1
#define MAX_SCORED_SUBSTANCE 3.0

/* In a log, programs print exceptions that they get over. A compiler's error or a tool's last word is final.
 */
#define LOGGED_VERDICT_COST 1.5
#define COST_PER_TENFOLD_DISTANCE 1.25
#define NEAR_THE_END 10.0 /* lines */

#define MAX_LAST_WORDS 3 /* lines: a step that printed no more than these printed its reason */

#define PLAIN_CAUSE 6.0 /* in substance: a longer one is the project's own */

#define NEAR_THE_CAUSE 2 /* lines */
#define FEW_STATEMENTS 6
#define LEAST_FOR_COMPANION 0.5

double
line_score (const Line *line, const Line *test)
{
  if (!line_can_be_evidence (line))
    return 0;
  double substance = MIN (words_substance_beside (line->words, test), MAX_SCORED_SUBSTANCE);
  if (line->kind == LINE_OUTPUT && line->traits & TRAIT_MINOR)
    return MIN (substance, STANDING_REMARK);
  if (line->kind != LINE_MESSAGE)
    return line->kind == LINE_DETAIL ? STANDING_MINOR : substance / 2;
  if (line->traits & TRAIT_COMPARES)
    substance = MAX (substance, GENERIC_SUBSTANCE);
  if (line_only_gives_up (line))
    return STANDING_MINOR;
  if (line->traits & TRAIT_VERDICT)
    return STANDING_VERDICT + substance;
  if (line->traits & TRAIT_MINOR)
    return STANDING_MINOR + substance / 2;
  /* A line that ends in a colon leaves the news to the next. */
  if (g_str_has_suffix (line->text, ":"))
    substance /= 2;
  return (line->traits & TRAIT_LABELLED ? STANDING_LABELLED : STANDING_MESSAGE) * MIN (1, substance)
         + substance;
}

double
score_in_log (double score, LineTrait traits, gint64 distance)
{
  if (traits & TRAIT_BUILD)
    return TELLING_VERDICT;
  if (traits & TRAIT_VERDICT && !(traits & (TRAIT_GIVES_UP | TRAIT_CRASH)))
    score -= LOGGED_VERDICT_COST;
  return score - COST_PER_TENFOLD_DISTANCE * log10 (1 + distance / NEAR_THE_END);
}

static gboolean
has_own_frame (GPtrArray *lines)
{
  for (guint i = 0; i < lines->len; i++)
    if (line_at (lines, i)->kind == LINE_FRAME && !(line_at (lines, i)->traits & TRAIT_FOREIGN))
      return TRUE;
  return FALSE;
}

/* It only says what was being done, and the next line what went wrong. */
static gboolean
is_caption (GPtrArray *lines, guint index)
{
  const Line *line = line_at (lines, index);
  return index + 1 < lines->len && line_at (lines, index + 1)->kind == LINE_MESSAGE
         && !words_report_fault (line->text, line->words);
}

/* The index of the line that says best what went wrong, before any chain is followed; or -1. */
static int
find_main (GPtrArray *lines, const Line *test, gboolean is_log, gboolean gave_up)
{
  gboolean has_frames = has_own_frame (lines), has_message = FALSE;
  guint n_plain = 0;
  for (guint i = 0; i < lines->len; i++)
    {
      has_message |= line_at (lines, i)->kind == LINE_MESSAGE;
      n_plain += line_at (lines, i)->kind == LINE_OUTPUT;
    }
  int best = -1;
  double best_score = 0;
  for (guint i = 0; i < lines->len; i++)
    {
      const Line *line = line_at (lines, i);
      double score = line_score (line, test);
      /* A verdict in few words is still the reason, if its details or its frames make it particular. */
      gboolean has_details = i + 1 < lines->len && line_at (lines, i + 1)->kind == LINE_DETAIL;
      gboolean is_verdict = score > 0 && line->traits & TRAIT_VERDICT && !line_only_gives_up (line);
      if (is_verdict && (has_frames || has_details || line->traits & TRAIT_COMPARES))
        score = TELLING_VERDICT;
      else if (is_verdict && (score < STANDING_VERDICT + 1 || is_caption (lines, i)))
        score = STANDING_LABELLED;
      /* What a step printed before it gave up is mostly its ordinary work. */
      if (line->kind == LINE_OUTPUT && gave_up && (is_log || has_message || n_plain > MAX_LAST_WORDS))
        score = 0;
      if (score > 0 && is_log)
        score = MAX (0.1, score_in_log (score, line->traits, lines->len - 1 - i));
      /* Where nothing sounds like a fault, a test's last words say why it stopped. */
      gboolean is_later_word =
          !has_message && !is_log && test != NULL && score > STANDING_REMARK && n_plain <= MAX_LAST_WORDS;
      if (score > 0 && (best < 0 || is_later_word || score >= best_score + CLEARLY_BETTER))
        {
          best = i;
          best_score = score;
        }
    }
  return best;
}

/* The exceptions around the one at @main, which are in @lines from @out_first to @out_last. Gives the
 * innermost. */
static guint
follow_chain (GPtrArray *lines, guint main, guint *out_first, guint *out_last)
{
  guint inner = main;
  gboolean is_wrapped = FALSE;
  *out_first = *out_last = main;
  for (guint i = main + 1; i < lines->len; i++)
    {
      const Line *line = line_at (lines, i);
      is_wrapped |= (line->traits & TRAIT_WRAPPED_IN) != 0;
      if (line->kind == LINE_TEST || (line->kind == LINE_SCAFFOLD && line->traits & TRAIT_ENDS))
        break;
      if (line->kind != LINE_MESSAGE || !(line->traits & TRAIT_VERDICT))
        continue;
      if (line->traits & TRAIT_CAUSED_BY)
        inner = i;
      else if (!is_wrapped && !g_str_equal (line->text, line_at (lines, *out_last)->text))
        break;
      *out_last = i;
      is_wrapped = FALSE;
    }
  return inner;
}

static const char *
after_last (const char *text, const char *separators)
{
  const char *start = text;
  for (const char *c = text; text != NULL && *c != '\0'; c++)
    start =
        strchr (separators, *c) != NULL && c[1] != '\0' && strchr (separators, c[1]) == NULL ? c + 1 : start;
  return start;
}

/* Go and Rust give a frame's file on a line of its own. */
static gboolean
is_second_half (const Line *line, const Line *before)
{
  if (before == NULL || line->kind != LINE_FRAME || line->name != NULL)
    return FALSE;
  return before->kind == LINE_FRAME ? before->file == NULL : g_str_has_prefix (before->text, "created by");
}

/* A message's own place is the first frame of its trace too. */
static gboolean
is_repeated_below (const Line *line, const Line *before, const Line *next)
{
  return before != NULL && before->number == line->number && next != NULL && next->kind == LINE_FRAME;
}

/* Python echoes the statement under its frame, or marks it in a listing above. */
static const Line *
source_of (const Line *frame, const Line *next, const Line *marked)
{
  if (!(frame->traits & TRAIT_INNERMOST_LAST))
    return NULL;
  return frame->name == NULL ? marked : next != NULL && next->kind == LINE_SOURCE ? next : NULL;
}

static void
take_frames (Fault *fault, GPtrArray *lines, guint first, guint end)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  gboolean is_reversed = FALSE, has_functions = FALSE;
  const char *echoed_function = NULL; /* pytest names it only in its source */
  const Line *marked = NULL;
  for (guint i = first; i < end; i++)
    {
      const Line *line = line_at (lines, i), *next = i + 1 < end ? line_at (lines, i + 1) : NULL;
      echoed_function = line->kind == LINE_SOURCE && line->name != NULL ? line->name : echoed_function;
      marked = line->kind == LINE_SOURCE && *line->printed == '>' ? line : marked;
      const Line *before = i > first ? line_at (lines, i - 1) : NULL;
      if (line->kind != LINE_FRAME || is_second_half (line, before) || is_repeated_below (line, before, next))
        continue;
      const Line *place = next != NULL && is_second_half (next, line) ? next : line;
      const char *function = line->name != NULL ? line->name : echoed_function;
      const Line *source = source_of (line, next, marked);
      echoed_function = NULL;
      marked = NULL;
      if ((line->traits | place->traits) & TRAIT_FOREIGN)
        continue;
      is_reversed |= (line->traits & TRAIT_INNERMOST_LAST) != 0;
      /* A runner may say where a test is declared before it gives the trace. */
      if (function != NULL && !has_functions && !is_reversed && place != line)
        g_array_set_size (frames, 0);
      has_functions |= function != NULL;
      Frame frame = { after_last (function, "./:"), after_last (place->file, "/\\"), line, source };
      g_array_append_val (frames, frame);
    }
  fault->n_frames = MIN (frames->len, FAULT_MAX_FRAMES);
  for (guint i = 0; i < fault->n_frames; i++)
    fault->frames[i] = g_array_index (frames, Frame, is_reversed ? frames->len - 1 - i : i);
}

/* The trace of the cause at @inner; if all of that is in libraries, then the trace around it. */
static void
find_frames (Fault *fault, GPtrArray *lines, guint inner)
{
  guint end = inner;
  while (end < lines->len && !(line_at (lines, end)->traits & TRAIT_WRAPPED_IN)
         && !(line_at (lines, end)->kind == LINE_MESSAGE && line_at (lines, end)->traits & TRAIT_VERDICT
              && !g_str_equal (line_at (lines, end)->text, line_at (lines, inner)->text)))
    end++;
  take_frames (fault, lines, line_at (lines, inner)->traits & TRAIT_CAUSED_BY ? inner : 0, end);
  if (fault->n_frames == 0)
    take_frames (fault, lines, 0, lines->len);
}

/* Messages come before other output, should there be too many. */
static void
add_statements (Fault *fault, GPtrArray *lines, const Line *test, guint main)
{
  guint first = 0, last = 0, inner = follow_chain (lines, main, &first, &last);
  Statement *cause = statement_new (lines, inner, test);
  cause->role = STATEMENT_CAUSE;
  g_ptr_array_add (fault->statements, cause);
  find_frames (fault, lines, inner);
  cause->is_whole = fault->n_frames > 0;
  guint after = statement_end (lines, inner);

  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_hash_table_add (seen, cause->line->text);
  for (int messages = TRUE; messages >= FALSE; messages--)
    for (guint i = 0; i < lines->len && fault->statements->len < MAX_STATEMENTS; i++)
      {
        const Line *line = line_at (lines, i);
        if (!line_can_be_evidence (line) || (line->kind == LINE_MESSAGE) != messages
            || (i > inner && i < after) || !g_hash_table_add (seen, line->text))
          continue;
        Statement *statement = statement_new (lines, i, test);
        if (first != last && i >= first && i <= last && line->traits & TRAIT_VERDICT)
          statement->role = STATEMENT_WRAPPER;
        statement->is_companion = test != NULL && statement->role == STATEMENT_OTHER
                                  && i + NEAR_THE_CAUSE >= inner && i < after + NEAR_THE_CAUSE
                                  && !(line->traits & TRAIT_MINOR)
                                  && statement->substance >= LEAST_FOR_COMPANION;
        g_ptr_array_add (fault->statements, statement);
      }
  for (guint i = 0; fault->statements->len > FEW_STATEMENTS && i < fault->statements->len; i++)
    ((Statement *)fault->statements->pdata[i])->is_companion = FALSE;
}

/* A report's case may be a whole suite, whose text says which of its tests failed. */
static const char *
find_inner_test (GPtrArray *lines, guint main, const char *test)
{
  for (guint i = main; i-- > 0;)
    if (line_at (lines, i)->kind == LINE_TEST && line_at (lines, i)->traits & (TRAIT_FAILS | TRAIT_STARTS)
        && !(line_at (lines, i)->traits & TRAIT_GUESSED))
      return test_names_related (line_at (lines, i)->name, test) ? NULL : line_at (lines, i)->name;
  return NULL;
}

static Fault *
fault_of_part (const char *test, GPtrArray *all, GPtrArray *lines)
{
  Fault *fault = g_new0 (Fault, 1);
  fault->test = g_strdup (test);
  fault->statements = g_ptr_array_new_with_free_func (statement_free);
  fault->lines = g_ptr_array_ref (all);
  gboolean is_log = FALSE;
  for (guint i = 0; i < lines->len; i++)
    {
      const Line *line = line_at (lines, i);
      fault->gave_up |= (line->traits & TRAIT_GIVES_UP) != 0;
      is_log |= line->traits & TRAIT_GIVES_UP && i > NEAR_THE_END;
    }

  lines_mark_failure (lines, test);
  Line *name = test != NULL ? line_of_test (test) : NULL;
  int main = find_main (lines, name, is_log, fault->gave_up);
  fault->inner_test = main >= 0 && test != NULL ? find_inner_test (lines, main, test) : NULL;
  if (main >= 0)
    add_statements (fault, lines, name, main);
  else
    take_frames (fault, lines, 0, lines->len);
  g_clear_pointer (&name, line_free);
  return fault;
}

typedef struct
{
  GPtrArray *lines;
  gboolean *is_taken;
} Claims;

static void
claim_span (const Span *span, gpointer data)
{
  Claims *claims = data;
  for (guint i = 0; span->test != NULL && i < claims->lines->len; i++)
    claims->is_taken[i] |=
        line_at (claims->lines, i)->number >= span->first && line_at (claims->lines, i)->number <= span->last;
}

static GPtrArray *
lines_of_span (GPtrArray *lines, const Span *span)
{
  GPtrArray *part = g_ptr_array_new ();
  for (guint i = 0; i < lines->len; i++)
    if (line_at (lines, i)->number >= span->first && line_at (lines, i)->number <= span->last)
      g_ptr_array_add (part, lines->pdata[i]);
  return part;
}

Fault *
fault_new (const char *test, GPtrArray *lines)
{
  return fault_of_part (test, lines, lines);
}

Fault *
fault_read (const char *test, const char *text)
{
  g_autoptr (GPtrArray) lines = lines_of_output (text != NULL ? text : "");
  return fault_new (test, lines);
}

GPtrArray *
faults_find (GPtrArray *lines)
{
  g_autofree gboolean *is_taken = g_new0 (gboolean, lines->len + 1);
  g_autoptr (Outline) outline = outline_new (claim_span, &(Claims){ lines, is_taken });
  for (guint i = 0; i < lines->len; i++)
    outline_add (outline, line_at (lines, i), FALSE);

  GPtrArray *faults = g_ptr_array_new_with_free_func ((GDestroyNotify)fault_free);
  const GArray *tests = outline_finish (outline);
  for (guint i = 0; i < tests->len; i++)
    {
      const Span *span = &g_array_index (tests, Span, i);
      g_autoptr (GPtrArray) part = lines_of_span (lines, span);
      g_ptr_array_add (faults, fault_of_part (span->test, lines, part));
    }

  g_autoptr (GPtrArray) rest = g_ptr_array_new ();
  for (guint i = 0; i < lines->len; i++)
    if (!is_taken[i])
      g_ptr_array_add (rest, lines->pdata[i]);
  g_autoptr (Fault) other = fault_of_part (NULL, lines, rest);
  if (other->statements->len > 0 || other->n_frames > 0)
    g_ptr_array_add (faults, g_steal_pointer (&other));
  return faults;
}

void
fault_free (Fault *fault)
{
  g_free (fault->test);
  g_ptr_array_unref (fault->statements);
  g_ptr_array_unref (fault->lines);
  g_free (fault);
}

const Statement *
fault_cause (const Fault *fault)
{
  return fault->statements->len > 0 ? statement_at (fault, 0) : NULL;
}

gboolean
fault_is_crash (const Fault *fault)
{
  const Statement *cause = fault_cause (fault);
  return fault->n_frames > 0 && (cause == NULL || cause->line->traits & TRAIT_CRASH);
}

gboolean
fault_is_generic (const Fault *fault)
{
  const Statement *cause = fault_cause (fault);
  return !fault_is_crash (fault)
         && (cause == NULL || cause->substance < GENERIC_SUBSTANCE || cause->line->traits & TRAIT_CRASH
             || line_only_gives_up (cause->line));
}

gboolean
fault_is_wrapped (const Fault *fault)
{
  for (guint i = 0; i < fault->statements->len; i++)
    if (statement_at (fault, i)->role == STATEMENT_WRAPPER)
      return TRUE;
  return FALSE;
}

static gboolean
names_nothing (const Statement *cause)
{
  for (guint i = 0; i < cause->words->len; i++)
    if (word_at (cause->words, i)->role != ROLE_NONE || word_at (cause->words, i)->is_quoted)
      return FALSE;
  return strpbrk (cause->text, "<\"'`") == NULL && cause->substance < PLAIN_CAUSE;
}

const Statement *
fault_context (const Fault *fault)
{
  if (fault_cause (fault) == NULL || !names_nothing (fault_cause (fault)))
    return NULL;
  const Statement *nearest = NULL;
  gint64 cause = fault_cause (fault)->line->number;
  for (guint i = 1; i < fault->statements->len; i++)
    {
      const Statement *one = statement_at (fault, i);
      if (one->role == STATEMENT_WRAPPER
          && (nearest == NULL || ABS (one->line->number - cause) < ABS (nearest->line->number - cause)))
        nearest = one;
    }
  return nearest;
}

LineHash
fault_digest_companions (const Fault *fault)
{
  LineHash digest = 0;
  for (guint i = 1; i < fault->statements->len; i++)
    digest =
        statement_at (fault, i)->is_companion ? statement_digest (digest, statement_at (fault, i)) : digest;
  return digest;
}

LineHash
fault_digest_values (const Fault *fault)
{
  return fault_cause (fault) != NULL ? statement_digest (fault_digest_companions (fault), fault_cause (fault))
                                     : 1;
}

const Line *
fault_main_line (const Fault *fault)
{
  if (fault_cause (fault) != NULL)
    return fault_cause (fault)->line;
  return fault->n_frames > 0 ? fault->frames[0].line : NULL;
}
