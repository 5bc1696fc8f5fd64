/* The second half of a pass: hands the due builds to the workers, and stores what they read in batches. */
#include "bot/collect/build_task.h"
#include "bot/ports/store_rules.h"
#include "bot/util/error.h"

/* A batch is one transaction: large enough to spread the cost of a commit, and short enough that nobody
 * waits. */
#define BATCH_BUILDS 200
#define BATCH_BYTES (8 << 20)
#define BATCH_MICROSECONDS G_USEC_PER_SEC

typedef struct
{
  Pass *pass;
  GPtrArray *rules;
  GHashTable *samples; /* for each job, how many of its passing runs have their logs stored */
  GPtrArray *batch;    /* of BuildTask */
  gint64 batch_bytes;
  gint64 batch_started;
  guint done;
  guint total;
} BuildReader;

static gboolean
store_batch (BuildReader *reader, GError **error)
{
  Bot *bot = reader->pass->bot;
  if (reader->batch->len == 0)
    return TRUE;

  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  for (guint i = 0; transaction != NULL && i < reader->batch->len; i++)
    {
      BuildTask *task = reader->batch->pdata[i];
      if ((task->content != NULL
           && !store_run_add (bot->store, task->run, task->content, task->fingerprint, error))
          || !store_build_set (bot->store, task->listing->state.id, task->build->key, &task->state, bot->now,
                               error))
        return FALSE;
    }
  if (transaction == NULL || !store_commit (transaction, error))
    return FALSE;

  for (guint i = 0; i < reader->batch->len; i++)
    {
      const BuildTask *task = reader->batch->pdata[i];
      if (task->content != NULL)
        pass_count (reader->pass, task->stored_fingerprint ? "updated" : "stored", 1);
    }
  g_ptr_array_set_size (reader->batch, 0);
  reader->batch_bytes = 0;
  return TRUE;
}

static void
note_outcome (BuildReader *reader, const BuildTask *task)
{
  Pass *pass = reader->pass;
  const Run *run = task->run;
  g_autofree char *name = g_strconcat (run->job, "/", run->build, NULL);
  Listing *listing = task->listing;
  pass_note (pass, name, task->error, task->is_retry || listing->faults_in_a_row < FAULTS_TO_LEAVE_JOB);
  if (!task->is_retry && listing->faults_in_a_row < FAULTS_TO_LEAVE_JOB)
    listing->faults_in_a_row = error_is (task->error, ERROR_TEMPORARY) ? listing->faults_in_a_row + 1 : 0;
  if (task->error != NULL)
    return;

  if (run->finished == 0 || run->finished > pass->bot->now)
    pass_count (pass, "waiting", 1);
  else if (run->finished <= pass->since)
    listing->old_builds += pass_weigh_old_build (pass, &task->state);
  if (run->problems != NULL && (run->partial || run->finished == 0))
    pass_warn (pass, "%s: %.*s", name, (int)strcspn (run->problems, "\n"), run->problems);
  if (run->has_logs && run->result == RUN_SUCCESS)
    *(gint64 *)g_hash_table_lookup (reader->samples, run->job) += 1;
}

/* Takes over @task. */
static gboolean
add_to_batch (BuildReader *reader, BuildTask *task, GError **error)
{
  note_outcome (reader, task);
  bot_progress (reader->pass->bot, reader->pass->ci->name, ++reader->done, reader->total);

  gint64 now = g_get_monotonic_time ();
  if (reader->batch->len == 0)
    reader->batch_started = now;
  g_ptr_array_add (reader->batch, task);
  reader->batch_bytes += task->content ? run_content_bytes (task->content) : 0;
  gboolean has_room = reader->batch->len < BATCH_BUILDS && reader->batch_bytes < BATCH_BYTES
                      && now - reader->batch_started < BATCH_MICROSECONDS;
  return has_room || store_batch (reader, error);
}

static gboolean
choose_passing_logs (BuildReader *reader, BuildTask *task, GError **error)
{
  Bot *bot = reader->pass->bot;
  const char *job = task->run->job;
  gint64 *samples = g_hash_table_lookup (reader->samples, job);
  if (samples == NULL)
    {
      samples = g_new0 (gint64, 1);
      g_hash_table_insert (reader->samples, g_strdup (job), samples);
      if (!store_count_samples (bot->store, job, bot->config->logs.sample_first, samples, error))
        return FALSE;
    }
  task->wants_passing_logs |=
      *samples < bot->config->logs.sample_first || rules_want_passing_logs (reader->rules, job);
  return TRUE;
}

static gboolean
is_another_source (const Pass *pass, const char *name)
{
  GPtrArray *sources = pass->bot->config->ci;
  for (guint i = 0; i < sources->len; i++)
    if (sources->pdata[i] != pass->ci && g_strcmp0 (((CiConfig *)sources->pdata[i])->name, name) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
start_build (BuildReader *reader, Listing *listing, const DueBuild *due, GError **error)
{
  Pass *pass = reader->pass;
  g_autoptr (BuildTask) task = build_task_new (pass, listing, due);
  g_autoptr (json_object) origin =
      store_run_origin (pass->bot->store, task->run->job, task->run->build, error);
  if (origin == NULL || !choose_passing_logs (reader, task, error))
    return FALSE;

  if (is_another_source (pass, json_get_string (origin, "source")))
    {
      pass_warn (pass, "%s/%s is stored already from %s; if these are different jobs, give %s a job_prefix",
                 task->run->job, task->run->build, json_get_string (origin, "source"), pass->ci->name);
      return TRUE;
    }

  /* A run that is read again keeps its place in the sample. */
  task->wants_passing_logs |= json_get_bool (origin, "has_logs");
  task->stored_fingerprint = g_strdup (json_get_string (origin, "fingerprint"));
  workers_start (pass->workers, build_task_run, g_steal_pointer (&task));
  return !workers_are_busy (pass->workers) || add_to_batch (reader, workers_take (pass->workers), error);
}

typedef struct
{
  Listing *listing;
  const DueBuild *due;
} Retry;

static int
compare_retries (gconstpointer a, gconstpointer b)
{
  return (int)(((const Retry *)a)->due->state.faults - ((const Retry *)b)->due->state.faults);
}

/* Builds that failed before are only added to @retries. */
static gboolean
start_listing (BuildReader *reader, Listing *listing, GArray *retries, GError **error)
{
  for (guint i = 0; i < listing->due->len; i++)
    {
      const DueBuild *due = &g_array_index (listing->due, DueBuild, i);
      if (due->state.faults > 0)
        g_array_append_vals (retries, &(Retry){ listing, due }, 1);
      else if (listing->old_builds >= OLD_BUILDS_TO_STOP || listing->faults_in_a_row >= FAULTS_TO_LEAVE_JOB
               || !pass_goes_on (reader->pass))
        reader->total--;
      else if (!start_build (reader, listing, due, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_all (BuildReader *reader, GPtrArray *listings, GError **error)
{
  g_autoptr (GArray) retries = g_array_new (FALSE, FALSE, sizeof (Retry));
  for (guint i = 0; i < listings->len; i++)
    if (!start_listing (reader, listings->pdata[i], retries, error))
      return FALSE;

  /* Last, and the least tried first, so that those which always fail never keep another from its turn. */
  g_array_sort (retries, compare_retries);
  for (guint i = 0; i < retries->len && pass_goes_on (reader->pass); i++)
    {
      const Retry *retry = &g_array_index (retries, Retry, i);
      if (!start_build (reader, retry->listing, retry->due, error))
        return FALSE;
    }

  for (BuildTask *task; (task = workers_take (reader->pass->workers)) != NULL;)
    if (!add_to_batch (reader, task, error))
      return FALSE;
  return store_batch (reader, error);
}

gboolean
pass_read (Pass *pass, GPtrArray *listings, GError **error)
{
  BuildReader reader = { pass };
  for (guint i = 0; i < listings->len; i++)
    reader.total += ((Listing *)listings->pdata[i])->due->len;
  if (reader.total == 0)
    return TRUE;

  g_autoptr (GPtrArray) rules = reader.rules = store_rules_list (pass->bot->store, error);
  g_autoptr (GHashTable) samples = reader.samples =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) batch = reader.batch =
      g_ptr_array_new_with_free_func ((GDestroyNotify)build_task_free);
  gboolean done = rules != NULL && read_all (&reader, listings, error);
  for (BuildTask *task; (task = workers_take (pass->workers)) != NULL;)
    build_task_free (task);
  return done;
}
