#include "bot/match/vetting.h"

#include "bot/ports/store_baselines.h"
#include "bot/ports/store_vetting.h"
#include "bot/text/keys.h"
#include "bot/text/normalise.h"
#include "bot/text/same.h"

#define EXAMINED_RUNS 40
#define MIN_RUNS 6 /* for saying that they have little in common */
#define MIN_CAUSES 4
#define ABOUT_AS_OFTEN 0.5

#define MIN_RIVALLED_RUNS 4
#define MIN_RIVALS 3
#define RIVALLED_SHARE 0.9

#define witness_at(witnesses, i) ((const Witness *)(witnesses)->pdata[i])

/* Of some hashes, apart from zeroes. */
typedef struct
{
  guint count, distinct, commonest;
} Spread;

static Spread
spread_of (const GArray *hashes)
{
  Spread spread = { 0 };
  for (guint i = 0; i < hashes->len; i++)
    {
      gint64 hash = g_array_index (hashes, gint64, i);
      guint before = 0;
      for (guint k = 0; k < i; k++)
        before += g_array_index (hashes, gint64, k) == hash;
      spread.count += hash != 0;
      spread.distinct += hash != 0 && before == 0;
      spread.commonest = MAX (spread.commonest, hash != 0 ? before + 1 : 0);
    }
  return spread;
}

/* The member at @offset of each of @witnesses. */
static GArray *
column_of (GPtrArray *witnesses, glong offset)
{
  GArray *column = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = 0; i < witnesses->len; i++)
    g_array_append_vals (column, G_STRUCT_MEMBER_P (witnesses->pdata[i], offset), 1);
  return column;
}

static Hold
check_values (GPtrArray *witnesses)
{
  g_autoptr (GArray) history = g_array_new (FALSE, FALSE, sizeof (RunValues));
  for (guint i = 0; i < witnesses->len; i++)
    g_array_append_vals (
        history, &(RunValues){ witness_at (witnesses, i)->test_key, witness_at (witnesses, i)->values }, 1);
  g_autoptr (GArray) values = column_of (witnesses, G_STRUCT_OFFSET (Witness, values));
  return values_vary (history) ? (Hold){ 0 }
                               : (Hold){ HOLD_VALUES, spread_of (values).distinct, witnesses->len };
}

/* A cause is what its runs have in common. Lesser evidence is in doubt when the runs have little else. A
 * journal's line is spared the first test, since one cause there may have many symptoms. */
static Hold
check_company (GPtrArray *witnesses)
{
  guint causes = 0, in_journal = 0;
  for (guint i = 0; i < witnesses->len; i++)
    {
      causes += witness_at (witnesses, i)->is_cause;
      in_journal += witness_at (witnesses, i)->in_journal;
    }
  if (2 * causes > witnesses->len || witnesses->len < MIN_RUNS)
    return (Hold){ 0 };

  g_autoptr (GArray) roots = column_of (witnesses, G_STRUCT_OFFSET (Witness, root));
  Spread ways = spread_of (roots);
  if (2 * in_journal <= witnesses->len && ways.distinct >= MIN_CAUSES && 2 * ways.commonest <= ways.count)
    return (Hold){ HOLD_CAUSES, ways.distinct, ways.count };

  /* One other bug with all of them is a duplicate, which is for a policy to say. */
  g_autoptr (GArray) bugs = column_of (witnesses, G_STRUCT_OFFSET (Witness, other_bug));
  Spread others = spread_of (bugs);
  gboolean has_own_failure = witness_at (witnesses, 0)->line == NULL;
  if (!has_own_failure && 2 * others.count > witnesses->len && 3 * others.commonest <= 2 * others.count)
    return (Hold){ HOLD_OVERLAP, others.count, witnesses->len };
  return (Hold){ 0 };
}

static gboolean
check_passing (Store *store, Baselines *baselines, GPtrArray *witnesses, Hold *out_hold, GError **error)
{
  g_autoptr (GHashTable) jobs = g_hash_table_new (g_str_hash, g_str_equal);
  gint64 printing = 0, passed = 0, failed = 0;
  for (guint i = 0; i < witnesses->len; i++)
    {
      const Witness *witness = witness_at (witnesses, i);
      if (witness->line == NULL || !g_hash_table_add (jobs, witness->job))
        continue;
      gint64 count = 0;
      const JobBaseline *baseline = baselines_get (baselines, witness->job, error);
      if (baseline == NULL || !store_job_count_failed (store, witness->job, &count, error))
        return FALSE;
      g_autofree char *normalised = normalise_line_dup (witness->line, -1);
      printing += baseline->is_own ? baseline_count (baseline->lines, normalised) : 0;
      passed += baseline->is_own ? baseline_runs (baseline->lines) : 0;
      failed += count;
    }
  /* With all the witnesses that were asked for there may be many more, and the rate of failing runs is
   * unknown. */
  gboolean is_counted = witnesses->len < EXAMINED_RUNS;
  if (is_counted && printing >= 2
      && (double)printing / passed >= ABOUT_AS_OFTEN * witnesses->len / MAX (failed, 1))
    *out_hold = (Hold){ HOLD_PASSING, printing, passed };
  return TRUE;
}

static gboolean
vet_one (Store *store, Baselines *baselines, const EvidenceKey *key, GError **error)
{
  g_autoptr (GPtrArray) witnesses = store_evidence_witnesses (store, key, EXAMINED_RUNS, error);
  if (witnesses == NULL)
    return FALSE;
  Hold hold = key->basis == BASIS_VALUES ? check_values (witnesses) : check_company (witnesses);
  if (hold.reason == NULL && !check_passing (store, baselines, witnesses, &hold, error))
    return FALSE;
  return store_hold_put (store, key, &hold, error);
}

gboolean
vet_evidence (Store *store, Baselines *baselines, GError **error)
{
  g_autoptr (GPtrArray) keys = store_unsettled_evidence (store, error);
  if (keys == NULL)
    return FALSE;
  for (guint first = 0; first < keys->len; first += EXAMINED_RUNS)
    {
      g_autoptr (Transaction) transaction = store_begin (store, error);
      if (transaction == NULL)
        return FALSE;
      for (guint i = first; i < MIN (first + EXAMINED_RUNS, keys->len); i++)
        if (!vet_one (store, baselines, keys->pdata[i], error))
          return FALSE;
      if (!store_commit (transaction, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
learn_scaffolding (Store *store, gint64 now, gboolean *out_found, GError **error)
{
  g_autoptr (GArray) lines = store_rivalled_lines (store, error);
  *out_found = FALSE;
  for (guint i = 0; lines != NULL && i < lines->len; i++)
    {
      LineHash line = g_array_index (lines, LineHash, i);
      g_autoptr (GArray) rivals = store_line_rivals (store, line, EXAMINED_RUNS, error);
      if (rivals == NULL)
        return FALSE;
      Spread spread = spread_of (rivals);
      if (spread.count < MAX (MIN_RIVALLED_RUNS, RIVALLED_SHARE * rivals->len) || spread.distinct < MIN_RIVALS
          || 2 * spread.commonest > spread.count)
        continue;

      g_autoptr (Transaction) transaction = store_begin (store, error);
      if (transaction == NULL || !store_scaffolding_add (store, line, now, error)
          || !store_commit (transaction, error))
        return FALSE;
      *out_found = TRUE;
    }
  return lines != NULL;
}
