#include "bot/text/outline.h"

#include "bot/text/fault.h"
#include "bot/text/test_name.h"

#include <string.h>

#define MAX_BLOCKS 64
#define MAX_GAP 8 /* lines between a failure and the name that follows it */
#define MAX_REMARK_GAP                                                                                       \
  3 /* lines from what a test printed, over a line of progress and a rule, to its heading */
#define MAX_COMPARED_TESTS 200

typedef struct
{
  Span span;
  gboolean is_open;
  gboolean has_failed;
  gint64 remark; /* the line that was printed just before its heading, or 0 */
  gboolean is_guessed;
  gboolean is_closed;   /* it has run, and what follows is only its log */
  gboolean is_group;    /* it may have failed only because the tests before it did */
  gboolean has_message; /* of a block */
  gboolean is_wrapped;  /* the messages that follow only wrap its cause */
} Current;

struct Outline
{
  GArray *tests;     /* Span */
  GArray *undecided; /* Span: the latest tests that spoke, and have not passed or failed yet */
  GArray *blocks;    /* Span: the latest, and the best of the earlier ones */
  Span fatal;
  Current test, block;
  Span loose;   /* the latest indented lines outside any test */
  char *failed; /* the last test that was named, if it failed */
  char *suite;  /* the failed suite whose output this is, or NULL */
  gint64 last_number;
  gint64 remark;            /* the last line outside any test that said something */
  gboolean after_giving_up; /* the last line did */
  guint test_indent;        /* of the last line that said that a test failed */
  void (*on_span) (const Span *span, gpointer data);
  gpointer data;
  const Span *best;
};

static void
span_clear (gpointer span)
{
  g_free (((Span *)span)->test);
}

Outline *
outline_new (void (*on_span) (const Span *span, gpointer data), gpointer data)
{
  Outline *outline = g_new0 (Outline, 1);
  outline->tests = g_array_new (FALSE, FALSE, sizeof (Span));
  g_array_set_clear_func (outline->tests, span_clear);
  outline->undecided = g_array_new (FALSE, FALSE, sizeof (Span));
  g_array_set_clear_func (outline->undecided, span_clear);
  outline->blocks = g_array_new (FALSE, FALSE, sizeof (Span));
  outline->on_span = on_span;
  outline->data = data;
  return outline;
}

void
outline_free (Outline *outline)
{
  g_free (outline->test.span.test);
  g_free (outline->failed);
  g_free (outline->suite);
  g_array_unref (outline->tests);
  g_array_unref (outline->undecided);
  g_array_unref (outline->blocks);
  g_free (outline);
}

static void
span_take (Span *span, const Line *line, double score)
{
  span->last = line->number;
  span->has_inner_cause |= (line->traits & TRAIT_CAUSED_BY) != 0;
  span->is_clean_up |= line->kind == LINE_FRAME && line->name != NULL
                       && g_ascii_strncasecmp (line->name, "teardown", strlen ("teardown")) == 0;
  span->is_recap |= span->main == 0 && line->traits & TRAIT_RECAP;
  if (score > 0 && (span->main == 0 || score >= span->score + CLEARLY_BETTER))
    {
      span->main = line->number;
      span->score = score;
      span->traits = line->traits;
      span->is_check = line->traits & TRAIT_VERDICT && tools_is_assertion (line->message);
    }
}

/* A test's own failure may be listed after that of its tear-down. */
static gboolean
says_more (const Span *later, const Span *earlier)
{
  if (later->main != 0 && earlier->main != 0 && later->is_recap != earlier->is_recap)
    return earlier->is_recap;
  if (later->main == 0 || earlier->main == 0 || later->traits & ~earlier->traits & TRAIT_VERDICT)
    return later->main != 0;
  return !(later->traits & TRAIT_ENDS) && !later->is_clean_up && !earlier->is_check
         && (earlier->is_clean_up || later->is_check);
}

/* Runners name a failed test several times, and say most the first time that they say anything. */
static void
keep_test (Outline *outline, Span *span)
{
  GArray *tests = outline->tests;
  for (guint i = tests->len; i-- > 0 && tests->len - i <= MAX_COMPARED_TESTS;)
    {
      Span *earlier = &g_array_index (tests, Span, i);
      earlier->holds_failure |= g_strcmp0 (earlier->test, outline->suite) == 0 && span->main != 0
                                && !g_str_equal (span->test, outline->suite);
      if (!test_names_equal (earlier->test, span->test))
        continue;
      if (says_more (span, earlier))
        {
          Span worse = *earlier;
          *earlier = *span;
          *span = worse;
        }
      span_clear (span);
      return;
    }
  if (tests->len < OUTLINE_MAX_TESTS)
    g_array_append_val (tests, *span);
  else
    span_clear (span);
}

static void
end_test (Outline *outline)
{
  Current test = outline->test;
  outline->test = (Current){ 0 };
  if (!test.is_open)
    return;
  /* A command's own words are not captured by every runner. */
  if (test.remark != 0 && test.span.traits & TRAIT_GIVES_UP)
    test.span.first = MIN (test.span.first, test.remark);
  if (outline->on_span != NULL)
    outline->on_span (&test.span, outline->data);

  test.span.first = MAX (test.span.first, test.span.main - SPAN_MAX_LINES / 2);
  test.span.last = MIN (test.span.last, test.span.first + SPAN_MAX_LINES);
  if (test.has_failed && (test.span.main != 0 || !test.is_group))
    keep_test (outline, &test.span);
  else if (test.span.main != 0)
    g_array_append_val (outline->undecided, test.span);
  else
    span_clear (&test.span);
  if (outline->undecided->len > MAX_COMPARED_TESTS)
    g_array_remove_index (outline->undecided, 0);
}

/* The outcome of a test may come long after its output. */
static void
decide_test (Outline *outline, const Line *line)
{
  for (guint i = outline->undecided->len; i-- > 0;)
    {
      Span *span = &g_array_index (outline->undecided, Span, i);
      if (!g_str_equal (span->test, line->name))
        continue;
      if (line->traits & TRAIT_FAILS)
        {
          keep_test (outline, span);
          span->test = NULL;
        }
      g_array_remove_index (outline->undecided, i);
    }
}

/* A runner that crashes never says that its last test failed. */
static void
keep_crashed_test (Outline *outline)
{
  guint count = outline->undecided->len;
  Span *last = count > 0 ? &g_array_index (outline->undecided, Span, count - 1) : NULL;
  if (last == NULL || !(last->traits & TRAIT_VERDICT))
    return;
  keep_test (outline, last);
  last->test = NULL;
  g_array_remove_index (outline->undecided, count - 1);
}

static void
end_block (Outline *outline)
{
  Span span = outline->block.span;
  outline->block = (Current){ 0 };
  if (span.main == 0)
    return;
  if (outline->on_span != NULL)
    outline->on_span (&span, outline->data);
  gboolean is_traced_crash =
      span.traits & TRAIT_CRASH && span.traits & TRAIT_VERDICT && span.score >= TELLING_VERDICT;
  if ((span.traits & TRAIT_BUILD || is_traced_crash) && outline->fatal.main == 0)
    outline->fatal = span;

  GArray *blocks = outline->blocks;
  if (blocks->len == MAX_BLOCKS)
    {
      guint worst = 0;
      for (guint i = 1; i < MAX_BLOCKS / 2; i++)
        worst = g_array_index (blocks, Span, i).score < g_array_index (blocks, Span, worst).score ? i : worst;
      g_array_remove_index (blocks, worst);
    }
  g_array_append_val (blocks, span);
}

static void
begin_test (Outline *outline, const Line *line)
{
  Current *test = &outline->test;
  Span span = { .first = line->number };
  const Span *last =
      outline->blocks->len > 0 ? &g_array_index (outline->blocks, Span, outline->blocks->len - 1) : NULL;
  if (line->traits & TRAIT_RENAMES && test->is_open && test->span.main == 0)
    {
      span.first = test->span.first;
      g_clear_pointer (&test->span.test, g_free);
      test->is_open = FALSE;
    }
  else if (line->traits & TRAIT_CLOSES && test->is_closed && test->span.traits & TRAIT_PRECEDES
           && test_is_parent (test->span.test, line->name))
    {
      span = test->span;
      g_clear_pointer (&test->span.test, g_free);
      test->is_open = FALSE;
    }
  else if ((line->traits & TRAIT_RENAMES && outline->block.is_open)
           || (line->traits & TRAIT_CLOSES && outline->block.span.traits & TRAIT_PRECEDES))
    span = outline->block.span;
  else if (line->traits & TRAIT_RENAMES && last != NULL && last->traits & TRAIT_VERDICT
           && line->number - last->last <= MAX_GAP)
    span = *last;
  /* gotestsum prints a test's output first, and then whose it was. */
  else if (line->traits & TRAIT_FAILS && outline->loose.main != 0)
    span = outline->loose;
  if (span.main != 0)
    outline->block = (Current){ 0 };

  end_test (outline);
  span.test = g_strdup (line->name);
  span.is_clean_up = strstr (line->printed, " at teardown of ") != NULL;
  gboolean is_group =
      outline->tests->len > 0 && (outline->after_giving_up || line->indent < outline->test_indent);
  *test = (Current){ span, .is_open = TRUE, .is_guessed = (line->traits & TRAIT_GUESSED) != 0,
                     .is_group = is_group && !(line->traits & TRAIT_ENDS) };
  test->remark =
      line->traits & TRAIT_FAILS && line->number - outline->remark <= MAX_REMARK_GAP ? outline->remark : 0;
}

static void
begin_suite (Outline *outline, const Line *line)
{
  end_test (outline);
  if (outline->suite != NULL)
    keep_crashed_test (outline);
  g_free (outline->suite);
  outline->suite = line->traits & TRAIT_FAILS ? g_strdup (line->name) : NULL;
}

static void
resume_test (Outline *outline, const Line *line)
{
  end_block (outline);
  outline->test =
      (Current){ { g_strdup (outline->failed), line->number }, .is_open = TRUE, .has_failed = TRUE };
}

static void
add_test_line (Outline *outline, const Line *line)
{
  Current *test = &outline->test;
  if (line->traits & TRAIT_SUITE)
    begin_suite (outline, line);
  gboolean is_second_report = test->has_failed && test->span.traits & TRAIT_VERDICT
                              && line->traits & TRAIT_FAILS && !(line->traits & TRAIT_ENDS);
  if (!test->is_open || line->traits & TRAIT_STARTS || is_second_report
      || !test_names_equal (test->span.test, line->name))
    begin_test (outline, line);
  end_block (outline);
  outline->loose = (Span){ 0 };
  span_take (&test->span, line, 0);
  test->is_closed = (line->traits & TRAIT_CLOSES) != 0;
  g_free (outline->failed);
  outline->failed = line->traits & TRAIT_FAILS ? g_strdup (test->span.test) : NULL;
  if (!(line->traits & TRAIT_STARTS))
    decide_test (outline, line);
  if (line->traits & TRAIT_FAILS)
    {
      test->has_failed = TRUE;
      outline->test_indent = line->indent;
    }
  if (line->traits & TRAIT_PASSES)
    {
      test->has_failed = FALSE;
      test->span.main = 0;
      end_test (outline);
    }
}

static gboolean
goes_on (const Current *block, const Line *line)
{
  if (line->number - block->span.first > SPAN_MAX_LINES)
    return FALSE;
  if (line->kind == LINE_MESSAGE)
    return !block->has_message || block->is_wrapped || line->traits & TRAIT_CAUSED_BY
           || line->traits & block->span.traits & TRAIT_PRECEDES;
  if (line->kind == LINE_SCAFFOLD)
    return (line->traits & (TRAIT_TRACE | TRAIT_INTRODUCES)) != 0 && !(line->traits & TRAIT_ENDS);
  return line->kind != LINE_OUTPUT && line->kind != LINE_PROSE;
}

static void
add_to_block (Outline *outline, const Line *line, double score)
{
  Current *block = &outline->block;
  /* Python's trace comes before its message, and so starts a block of its own. */
  gboolean starts_trace = line->traits & TRAIT_INNERMOST_LAST && block->has_message && !block->is_wrapped;
  if (block->is_open && (starts_trace || !goes_on (block, line)))
    end_block (outline);
  if (!block->is_open
      && (line->kind == LINE_MESSAGE || line->kind == LINE_FRAME || line->traits & TRAIT_INTRODUCES))
    *block = (Current){ { .first = line->number }, .is_open = TRUE };
  if (!block->is_open)
    return;

  if (line->traits & TRAIT_CAUSED_BY && score > 0)
    {
      score = MAX (score, block->span.score);
      block->span.main = 0;
    }
  span_take (&block->span, line, block->is_wrapped ? 0 : score);
  block->has_message |= line->kind == LINE_MESSAGE;
  block->is_wrapped = line->kind != LINE_MESSAGE && (block->is_wrapped || line->traits & TRAIT_WRAPPED_IN);
  /* A stack trace shows that the message is no passing remark, and gives a crash its particulars. */
  if (line->kind == LINE_FRAME && block->span.traits & TRAIT_CRASH)
    block->span.score = MAX (block->span.score, TELLING_VERDICT);
}

void
outline_add (Outline *outline, const Line *line, gboolean is_usual)
{
  outline->last_number = line->number;
  double score = is_usual ? 0 : line_score (line, NULL);
  Current *test = &outline->test;
  if (test->is_open && test->has_failed
      && line->number - MAX (test->span.first, test->span.main) > SPAN_MAX_LINES)
    end_test (outline);

  if (test->is_open && test->is_guessed && test->span.main == 0 && line->kind == LINE_MESSAGE
      && !(line->traits & TRAIT_VERDICT))
    end_test (outline);

  if (test->is_closed && line->traits & TRAIT_PRECEDES)
    end_test (outline);
  if (!test->is_open && line->traits & TRAIT_RESUMES && outline->failed != NULL)
    resume_test (outline, line);

  Line tolerated = *line;
  tolerated.traits &= ~TRAIT_FAILS;
  if (line->kind == LINE_TEST)
    add_test_line (outline, is_usual ? &tolerated : line);
  else if (test->is_open && test->is_guessed && test->span.main == 0 && line->kind == LINE_OUTPUT)
    test->span.last = line->number;
  else if (test->is_open && !(line->traits & (TRAIT_BUILD | TRAIT_GIVES_UP) && !test->has_failed))
    span_take (&test->span, line, score);
  else
    {
      end_test (outline);
      add_to_block (outline, line, score);
      outline->remark = score > 0 ? line->number : outline->remark;
      if (line->indent == 0 || outline->loose.first == 0)
        outline->loose = (Span){ .first = line->indent > 0 ? line->number : 0 };
      if (line->indent > 0 && strstr (line->printed, "_test.go:") != NULL)
        span_take (&outline->loose, line, score);
    }
  /* A test that failed because its command did goes on to show what that printed. */
  gboolean is_reason = test->has_failed && test->span.main == line->number && line->traits & TRAIT_MINOR;
  if (line->traits & TRAIT_ENDS || (line->traits & TRAIT_GIVES_UP && !is_reason))
    end_test (outline);
  outline->after_giving_up = (line->traits & TRAIT_GIVES_UP) != 0;
}

void
outline_skip (Outline *outline, gint64 number)
{
  outline_add (outline, &(Line){ LINE_OUTPUT, .number = number }, TRUE);
}

gboolean
outline_is_in_span (const Outline *outline)
{
  return outline->test.is_open || outline->block.is_open;
}

static gboolean
has_failed_child (GArray *tests, const Span *parent)
{
  for (guint i = 0; i < MIN (tests->len, MAX_COMPARED_TESTS); i++)
    if (test_is_parent (parent->test, g_array_index (tests, Span, i).test))
      return TRUE;
  return FALSE;
}

/* Surefire's summary names a method that may be no test: a helper, or the one that sets a class up. It prints
 * every failure in full before that. */
static gboolean
is_printed_in_full (GArray *tests, const Span *method)
{
  const char *dot = strrchr (method->test, '.');
  if (dot == NULL || strstr (dot, "::") != NULL || g_str_equal (dot, ".py"))
    return FALSE;
  for (guint i = 0; i < MIN (tests->len, MAX_COMPARED_TESTS); i++)
    if (!g_array_index (tests, Span, i).is_recap && g_array_index (tests, Span, i).main != 0)
      return TRUE;
  return FALSE;
}

static gboolean
only_repeats_others (GArray *tests, const Span *span)
{
  if (span->is_recap)
    return has_failed_child (tests, span) || is_printed_in_full (tests, span);
  return !(span->traits & TRAIT_VERDICT) && (span->holds_failure || has_failed_child (tests, span));
}

const GArray *
outline_finish (Outline *outline)
{
  end_test (outline);
  end_block (outline);
  keep_crashed_test (outline);
  for (guint i = outline->tests->len; i-- > 0;)
    if (only_repeats_others (outline->tests, &g_array_index (outline->tests, Span, i)))
      g_array_remove_index (outline->tests, i);

  double best = -G_MAXDOUBLE;
  for (guint i = 0; i < outline->blocks->len; i++)
    {
      const Span *block = &g_array_index (outline->blocks, Span, i);
      double score = score_in_log (block->score, block->traits, outline->last_number - block->last);
      if (score >= best + CLEARLY_BETTER)
        {
          best = score;
          outline->best = block;
        }
    }
  return outline->tests;
}

const Span *
outline_best_block (const Outline *outline)
{
  return outline->best;
}

const Span *
outline_fatal_block (const Outline *outline)
{
  return outline->fatal.main != 0 ? &outline->fatal : NULL;
}
