#include "bot/match/clusters/unexplained.h"

#include "bot/text/digest.h"
#include "bot/text/same.h"
#include "bot/text/test_name.h"

#define RECENT_RUNS 50
#define MIN_COMPANION_RUNS 5
#define COMPANION_SHARE 0.9
#define USUAL_SHARE 0.5
#define INDEPENDENT_SHARE 0.2

/* A share this close to the best one is a tie. */
#define TIE_SHARE 0.8

/* Of an outage, this many failures stand for the rest. */
#define MAX_EXAMINED OUTAGE_TESTS
#define MAX_COMPARED 200

static gboolean
say_the_same (const Occurrence *failure, const char *test, const char *text)
{
  if (text == NULL || texts_common_words (failure->symptom.headline, text) == 0)
    return FALSE;
  g_autoptr (Fault) one = fault_read (failure->symptom.test, failure->symptom.sample);
  g_autoptr (Fault) other = fault_read (test, text);
  return faults_compare (one, other, TIE_UNKNOWN).sameness == SAME_FAILURE;
}

gboolean
failures_are_rows (const Occurrence *first, const Occurrence *second)
{
  const Symptom *one = &first->symptom, *other = &second->symptom;
  if (one->test == NULL || other->test == NULL || !test_names_are_siblings (one->test, other->test))
    return FALSE;
  g_autoptr (Fault) ours = fault_read (one->test, one->sample);
  g_autoptr (Fault) theirs = fault_read (other->test, other->sample);
  return fault_cause (ours) != NULL && fault_cause (ours)->compares
         && faults_compare (ours, theirs, TIE_UNKNOWN).sameness != SAME_NOT;
}

static GPtrArray *
find_fault (GPtrArray *faults, const Occurrence *failure)
{
  for (guint i = 0; i < faults->len; i++)
    {
      const Occurrence *first = ((GPtrArray *)faults->pdata[i])->pdata[0];
      if (say_the_same (failure, first->symptom.test, first->symptom.sample)
          || failures_are_rows (failure, first))
        return faults->pdata[i];
    }
  return NULL;
}

static GPtrArray *
group_into_faults (GPtrArray *failures)
{
  GPtrArray *faults = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  if (failures->len >= OUTAGE_TESTS)
    {
      g_ptr_array_add (faults, g_ptr_array_ref (failures));
      return faults;
    }

  for (guint i = 0; i < failures->len; i++)
    {
      Occurrence *failure = failures->pdata[i];
      GPtrArray *fault = find_fault (faults, failure);
      if (fault == NULL)
        g_ptr_array_add (faults, fault = g_ptr_array_new ());
      g_ptr_array_add (fault, failure);
    }
  return faults;
}

/* How closely a fault and a bug go together. */
typedef struct
{
  double of_bug;   /* the share of the bug's runs in which the fault's test fails */
  double of_fault; /* the share of the fault's runs that the bug has */
  int runs;        /* the fewer of the two counts */
  gboolean related_words;
} Bond;

static double
share_value (Share share)
{
  return share.runs > 0 ? (double)share.hits / share.runs : 0;
}

static gboolean
measure_bond (Store *store, Occurrence *const *failures, guint count, const Link *link, Bond *out_bond,
              GError **error)
{
  g_autofree char *evidence = line_text_dup (link->text);
  *out_bond = (Bond){ .of_bug = -1 };
  for (guint i = 0; i < MIN (count, MAX_EXAMINED); i++)
    {
      const Occurrence *failure = failures[i];
      Share of_bug = { 0 }, of_fault = { 0 };
      if (!store_bug_test_share (store, link->bug, failure->symptom.test_key, RECENT_RUNS, &of_bug, error)
          || !store_symptom_bug_share (store, failure->symptom.id, link->bug, RECENT_RUNS, &of_fault, error))
        return FALSE;

      out_bond->related_words |= texts_common_words (failure->symptom.headline, evidence) > 0;
      if (share_value (of_bug) > out_bond->of_bug)
        *out_bond = (Bond){ share_value (of_bug), share_value (of_fault), MIN (of_bug.runs, of_fault.runs),
                            out_bond->related_words };
    }
  return TRUE;
}

static gboolean
is_usual (const Bond *bond)
{
  return MAX (bond->of_bug, bond->of_fault) >= USUAL_SHARE;
}

static gboolean
always_together (const Bond *bond)
{
  return bond->runs >= MIN_COMPANION_RUNS && MIN (bond->of_bug, bond->of_fault) >= COMPANION_SHARE;
}

/* A bug that was found in a log made one of the run's tests fail: the one that usually fails with it. Gives
 * its index, or -1 if that is in doubt. @rival is the best share among failures that have a bug already. */
static int
find_symptom (const Bond *bonds, guint count, double rival)
{
  double best = rival;
  for (guint i = 0; i < count; i++)
    best = MAX (best, bonds[i].of_bug);

  int tied = rival >= TIE_SHARE * best, related = 0, last_tied = -1, last_related = -1;
  for (guint i = 0; i < count; i++)
    {
      if (bonds[i].of_bug < TIE_SHARE * best || !is_usual (&bonds[i]))
        continue;
      tied++;
      last_tied = i;
      related += bonds[i].related_words;
      last_related = bonds[i].related_words ? (int)i : last_related;
    }
  return tied == 1 ? last_tied : related == 1 ? last_related : -1;
}

static gboolean
has_linked_failure (GPtrArray *linked, const Link *link)
{
  for (guint i = 0; i < linked->len; i++)
    if (((Occurrence *)linked->pdata[i])->bug == link->bug)
      return TRUE;
  return link->test != NULL && link->origin != LINK_RULE;
}

/* Adds @fault's failures to @explained, apart from one that says the same by chance and mostly fails
 * without the bug. */
static gboolean
explain_fault (Store *store, const Link *link, GPtrArray *fault, GHashTable *explained, GError **error)
{
  for (guint i = 0; i < fault->len; i++)
    {
      Bond bond = { .of_bug = 1 };
      if (fault->len > 1 && fault->len < OUTAGE_TESTS
          && !measure_bond (store, (Occurrence **)&fault->pdata[i], 1, link, &bond, error))
        return FALSE;
      if (is_usual (&bond))
        g_hash_table_add (explained, fault->pdata[i]);
    }
  return TRUE;
}

/* Adds to @explained the failures that @link's bug accounts for. */
static gboolean
explain_faults (Store *store, const Link *link, GPtrArray *faults, GPtrArray *linked, GHashTable *explained,
                GError **error)
{
  g_autofree Bond *bonds = g_new0 (Bond, faults->len);
  for (guint i = 0; i < faults->len; i++)
    {
      GPtrArray *fault = faults->pdata[i];
      if (!measure_bond (store, (Occurrence **)fault->pdata, fault->len, link, &bonds[i], error)
          || (always_together (&bonds[i]) && !explain_fault (store, link, fault, explained, error)))
        return FALSE;
    }
  if (has_linked_failure (linked, link))
    return TRUE;

  Bond rival;
  if (!measure_bond (store, (Occurrence **)linked->pdata, linked->len, link, &rival, error))
    return FALSE;
  int symptom = find_symptom (bonds, faults->len, rival.of_bug);
  return symptom < 0 || explain_fault (store, link, faults->pdata[symptom], explained, error);
}

static void
remove_explained (GPtrArray *faults, GHashTable *explained)
{
  for (guint i = faults->len; i-- > 0;)
    {
      GPtrArray *fault = faults->pdata[i];
      for (guint k = fault->len; k-- > 0;)
        if (g_hash_table_contains (explained, fault->pdata[k]))
          g_ptr_array_remove_index (fault, k);
      if (fault->len == 0)
        g_ptr_array_remove_index (faults, i);
    }
}

static gboolean
repeats_any (const Occurrence *failure, GPtrArray *links)
{
  for (guint i = 0; i < links->len; i++)
    if (say_the_same (failure, NULL, ((const Link *)links->pdata[i])->text))
      return TRUE;
  return FALSE;
}

static gboolean
has_linked_row (const Occurrence *failure, GPtrArray *failures)
{
  for (guint i = 0; i < failures->len; i++)
    if (((const Occurrence *)failures->pdata[i])->bug != 0 && failures_are_rows (failure, failures->pdata[i]))
      return TRUE;
  return FALSE;
}

/* The failures with no bug, less those that say the same as a link's evidence or are its other rows. */
static GPtrArray *
open_failures (GPtrArray *failures, GPtrArray *links, GPtrArray *linked)
{
  GPtrArray *open = g_ptr_array_new ();
  for (guint i = 0; i < failures->len; i++)
    {
      Occurrence *failure = failures->pdata[i];
      gboolean is_linked = failure->bug != 0 || (failures->len < MAX_COMPARED && repeats_any (failure, links))
                           || (failures->len < OUTAGE_TESTS && has_linked_row (failure, failures));
      g_ptr_array_add (is_linked ? linked : open, failure);
    }
  return open;
}

static gboolean
is_vague (GPtrArray *fault)
{
  for (guint i = 0; i < fault->len; i++)
    if (!((Occurrence *)fault->pdata[i])->symptom.vague)
      return FALSE;
  return TRUE;
}

/* A failure that says nothing and hardly ever comes alone, such as "interrupted", follows from another.
 * Putting it down to a bug hides it, so that takes several runs. */
static gboolean
drop_followers (Store *store, GPtrArray *faults, GError **error)
{
  gboolean has_telling_fault = FALSE;
  for (guint i = 0; i < faults->len; i++)
    has_telling_fault |= !is_vague (faults->pdata[i]);

  for (guint i = faults->len; i-- > 0;)
    {
      GPtrArray *fault = faults->pdata[i];
      Share alone = { 0 };
      if (!is_vague (fault) || fault->len >= OUTAGE_TESTS)
        continue;
      if (!store_symptom_alone_share (store, ((Occurrence *)fault->pdata[0])->symptom.id, RECENT_RUNS, &alone,
                                      error))
        return FALSE;
      if (share_value (alone) < INDEPENDENT_SHARE && (has_telling_fault || alone.runs >= MIN_COMPANION_RUNS))
        g_ptr_array_remove_index (faults, i);
    }
  return TRUE;
}

GPtrArray *
faults_unexplained (Store *store, GPtrArray *failures, GPtrArray *links, GError **error)
{
  gboolean all_vague = is_vague (failures);
  g_autoptr (GPtrArray) linked = g_ptr_array_new ();
  g_autoptr (GPtrArray) open = open_failures (failures, links, linked);
  g_autoptr (GPtrArray) faults = group_into_faults (open);
  g_autoptr (GHashTable) explained = g_hash_table_new (NULL, NULL);
  for (guint i = 0; faults->len > 0 && i < links->len; i++)
    if (!explain_faults (store, links->pdata[i], faults, linked, explained, error))
      return NULL;

  remove_explained (faults, explained);
  return all_vague || drop_followers (store, faults, error) ? g_steal_pointer (&faults) : NULL;
}
