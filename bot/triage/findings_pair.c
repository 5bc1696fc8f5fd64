#include "bot/triage/findings_pair.h"

#include "bot/triage/findings.h"

typedef struct
{
  FindingsPair *pair;
  Store *store;
  Routine *routine;
  GError *error;
} Worker;

struct FindingsPair
{
  const char *state_dir;
  Worker caller, second;
  GPtrArray *runs, *results;
  int taken;
};

FindingsPair *
findings_pair_new (Bot *bot, Routine *routine)
{
  FindingsPair *pair = g_new (FindingsPair, 1);
  *pair = (FindingsPair){ bot->config->state_dir, { pair, bot->store, routine }, { pair } };
  return pair;
}

void
findings_pair_free (FindingsPair *pair)
{
  g_clear_pointer (&pair->second.routine, routine_free);
  g_clear_pointer (&pair->second.store, store_close);
  g_clear_error (&pair->second.error);
  g_free (pair);
}

static gpointer
work (gpointer data)
{
  Worker *worker = data;
  FindingsPair *pair = worker->pair;
  for (guint i; worker->error == NULL && (i = g_atomic_int_add (&pair->taken, 1)) < pair->runs->len;)
    pair->results->pdata[i] =
        findings_read (worker->store, worker->routine, pair->runs->pdata[i], &worker->error);
  return NULL;
}

static void
result_free (gpointer findings)
{
  if (findings != NULL)
    g_ptr_array_unref (findings);
}

GPtrArray *
findings_pair_read (FindingsPair *pair, GPtrArray *runs, GError **error)
{
  if (runs->len > 1 && pair->second.store == NULL)
    {
      if ((pair->second.store = store_open (pair->state_dir, error)) == NULL)
        return NULL;
      pair->second.routine = routine_new (pair->second.store);
    }

  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (result_free);
  g_ptr_array_set_size (results, (int)runs->len);
  pair->runs = runs;
  pair->results = results;
  pair->taken = 0;
  GThread *second = runs->len > 1 ? g_thread_new ("findings", work, &pair->second) : NULL;
  work (&pair->caller);
  if (second != NULL)
    g_thread_join (second);

  Worker *failed = pair->caller.error != NULL ? &pair->caller : &pair->second;
  if (failed->error == NULL)
    return g_steal_pointer (&results);
  g_propagate_error (error, g_steal_pointer (&failed->error));
  return NULL;
}
