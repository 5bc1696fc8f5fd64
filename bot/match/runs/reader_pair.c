#include "bot/match/runs/reader_pair.h"

typedef struct
{
  ReaderPair *pair;
  Store *store;
  Baselines *baselines;
  GError *error;
} Worker;

struct ReaderPair
{
  const Config *config;
  Worker caller, second;
  GPtrArray *runs, *results;
  int taken;
};

ReaderPair *
reader_pair_new (Bot *bot)
{
  ReaderPair *pair = g_new (ReaderPair, 1);
  *pair = (ReaderPair){ bot->config, { pair, bot->store, baselines_new (bot->store) }, { pair } };
  return pair;
}

void
reader_pair_free (ReaderPair *pair)
{
  baselines_free (pair->caller.baselines);
  g_clear_pointer (&pair->second.baselines, baselines_free);
  g_clear_pointer (&pair->second.store, store_close);
  g_clear_error (&pair->second.error);
  g_free (pair);
}

static gpointer
work (gpointer data)
{
  Worker *worker = data;
  ReaderPair *pair = worker->pair;
  for (guint i; worker->error == NULL && (i = g_atomic_int_add (&pair->taken, 1)) < pair->runs->len;)
    pair->results->pdata[i] = run_read (worker->store, worker->baselines, &pair->config->logs,
                                        pair->runs->pdata[i], &worker->error);
  return NULL;
}

static void
result_free (gpointer reading)
{
  if (reading != NULL)
    run_occurrences_free (reading);
}

GPtrArray *
reader_pair_read (ReaderPair *pair, GPtrArray *runs, GError **error)
{
  if (runs->len > 1 && pair->second.store == NULL)
    {
      if ((pair->second.store = store_open (pair->config->state_dir, error)) == NULL)
        return NULL;
      pair->second.baselines = baselines_new (pair->second.store);
    }

  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (result_free);
  g_ptr_array_set_size (results, (int)runs->len);
  pair->runs = runs;
  pair->results = results;
  pair->taken = 0;
  GThread *second = runs->len > 1 ? g_thread_new ("reader", work, &pair->second) : NULL;
  work (&pair->caller);
  if (second != NULL)
    g_thread_join (second);

  Worker *failed = pair->caller.error != NULL ? &pair->caller : &pair->second;
  if (failed->error == NULL)
    return g_steal_pointer (&results);
  g_propagate_error (error, g_steal_pointer (&failed->error));
  return NULL;
}
