#include "bot/triage/routine.h"

#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/ports/store_text.h"
#include "bot/read/mask.h"
#include "bot/triage/digest.h"
#include "bot/triage/echoes.h"

#define CACHE_SLOTS (1 << 16)
#define MAX_LINES_PER_RUN 100000

/* A fault does not always fail its run. Where many passing runs are known, one or two of them that print a
 * line do not show that it is harmless. */
#define RUNS_PER_PASS_NEEDED 50
#define MAX_PASSES_NEEDED 3

#define COMPANY_RUNS 40
#define MIN_UNRELATED_RUNS 8
#define MIN_UNRELATED_TESTS 4

struct Routine
{
  Store *store;
  GError *error;
  gint64 passes_needed;
  LineHash known[CACHE_SLOTS];     /* routine, or negated if not */
  LineHash refreshed[CACHE_SLOTS]; /* routine, and stored as met today */
};

Routine *
routine_new (Store *store)
{
  Routine *routine = g_new0 (Routine, 1);
  routine->store = store;
  return routine;
}

void
routine_free (Routine *routine)
{
  g_clear_error (&routine->error);
  g_free (routine);
}

static void
remember (Routine *routine, LineHash line, gboolean is_routine)
{
  routine->known[line % CACHE_SLOTS] = is_routine ? line : -line;
}

gboolean
routine_has (Routine *routine, LineHash line)
{
  const LineHash *slot = &routine->known[line % CACHE_SLOTS];
  gboolean found = FALSE;
  if (ABS (*slot) != line && routine->error == NULL
      && store_routine_has (routine->store, line, &found, &routine->error))
    remember (routine, line, found);
  return *slot == line;
}

gboolean
routine_check (Routine *routine, GError **error)
{
  if (routine->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&routine->error));
  return FALSE;
}

typedef struct
{
  Routine *routine;
  Echoes *echoes;
  GString *masked;
  GHashTable *seen;
  GArray *lines;
} Lesson;

static gboolean
note_line (const TextLine *line, gpointer data)
{
  Lesson *lesson = data;
  mask_line (line->text, line->length, lesson->masked);
  LineHash hash = digest_line (lesson->masked->str);
  if (lesson->masked->len > 0 && lesson->routine->refreshed[hash % CACHE_SLOTS] != hash
      && echoes_find (lesson->echoes, lesson->masked->str) == ECHO_NONE && hash_set_add (lesson->seen, hash))
    g_array_append_val (lesson->lines, hash);
  return lesson->lines->len < MAX_LINES_PER_RUN;
}

static gboolean
count_passes_needed (Routine *routine, GError **error)
{
  gint64 runs = 0;
  if (!store_passing_logs_count (routine->store, RUNS_PER_PASS_NEEDED * MAX_PASSES_NEEDED, &runs, error))
    return FALSE;
  routine->passes_needed = MAX (1, runs / RUNS_PER_PASS_NEEDED);
  return TRUE;
}

GArray *
routine_read (Routine *routine, RunId run, GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (routine->store, run, error);
  if (failures == NULL)
    return NULL;

  g_autoptr (Echoes) echoes = echoes_new (failures);
  g_autoptr (GString) masked = g_string_new (NULL);
  g_autoptr (GHashTable) seen = hash_set_new ();
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (LineHash));
  Lesson lesson = { routine, echoes, masked, seen, lines };
  return store_text_walk (routine->store, run, TEXT_LOG, note_line, &lesson, error) ? g_steal_pointer (&lines)
                                                                                    : NULL;
}

gboolean
routine_learn (Routine *routine, GArray *lines, gint64 now, GError **error)
{
  if (lines->len > 0 && routine->passes_needed == 0 && !count_passes_needed (routine, error))
    return FALSE;

  for (guint i = 0; i < lines->len; i++)
    {
      LineHash line = g_array_index (lines, LineHash, i);
      LineHash *refreshed = &routine->refreshed[line % CACHE_SLOTS];
      gboolean is_routine = *refreshed == line;
      if (!is_routine
          && !store_routine_add (routine->store, line, routine->passes_needed, now, &is_routine, error))
        return FALSE;
      remember (routine, line, is_routine);
      if (is_routine)
        *refreshed = line;
    }
  return TRUE;
}

static gboolean
are_unrelated (const LineCompany *company)
{
  return company->runs >= MIN_UNRELATED_RUNS && company->tests >= MIN_UNRELATED_TESTS
         && 2 * MAX (company->top_test, company->top_cause) <= company->runs;
}

static gboolean
add_shared_line (Store *store, LineHash line, gint64 now, GError **error)
{
  gboolean is_routine = FALSE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_routine_add (store, line, 0, now, &is_routine, error)
         && store_commit (transaction, error);
}

gboolean
routine_learn_shared (Routine *routine, gint64 now, gboolean *out_found, GError **error)
{
  g_autoptr (GArray) lines = store_unsettled_evidence (routine->store, error);
  *out_found = FALSE;
  for (guint i = 0; lines != NULL && i < lines->len; i++)
    {
      LineHash line = g_array_index (lines, LineHash, i);
      LineCompany company = { 0 };
      if (!store_line_company (routine->store, line, COMPANY_RUNS, &company, error))
        return FALSE;
      if (!are_unrelated (&company) || routine_has (routine, line))
        continue;
      if (!add_shared_line (routine->store, line, now, error))
        return FALSE;
      remember (routine, line, TRUE);
      *out_found = TRUE;
    }
  return lines != NULL && routine_check (routine, error);
}
