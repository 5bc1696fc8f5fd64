#include "bot/triage/faults.h"

#include "bot/triage/digest.h"
#include "bot/triage/headline.h"

#define RECENT_RUNS 50
#define MIN_COMPANION_RUNS 5
#define COMPANION_SHARE 0.9
#define USUAL_SHARE 0.5

/* A share this close to the best one is a tie. */
#define TIE_SHARE 0.8

/* Of an outage, this many failures stand for the rest. */
#define MAX_EXAMINED OUTAGE_TESTS

static GPtrArray *
find_fault (GPtrArray *faults, const char *headline)
{
  for (guint i = 0; *headline != '\0' && i < faults->len; i++)
    {
      GPtrArray *fault = faults->pdata[i];
      const char *other = ((Finding *)fault->pdata[0])->symptom.headline;
      if (g_str_equal (headline, other) || headlines_alike (headline, other))
        return fault;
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
      Finding *failure = failures->pdata[i];
      GPtrArray *fault = find_fault (faults, failure->symptom.headline);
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
measure_bond (Store *store, Finding *const *failures, guint count, const Link *link, Bond *out_bond,
              GError **error)
{
  g_autofree char *evidence = headline_of_line (link->text);
  *out_bond = (Bond){ .of_bug = -1 };
  for (guint i = 0; i < MIN (count, MAX_EXAMINED); i++)
    {
      const Finding *failure = failures[i];
      Share of_bug = { 0 }, of_fault = { 0 };
      if (!store_bug_test_share (store, link->bug, failure->test_id, RECENT_RUNS, &of_bug, error)
          || !store_symptom_bug_share (store, failure->symptom.id, link->bug, RECENT_RUNS, &of_fault, error))
        return FALSE;

      out_bond->related_words |=
          failure->nearest == link->bug || headlines_touch (failure->symptom.headline, evidence);
      if (share_value (of_bug) > out_bond->of_bug)
        *out_bond = (Bond){ share_value (of_bug), share_value (of_fault), MIN (of_bug.runs, of_fault.runs),
                            out_bond->related_words };
    }
  return TRUE;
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
      if (bonds[i].of_bug < TIE_SHARE * best || MAX (bonds[i].of_bug, bonds[i].of_fault) < USUAL_SHARE)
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
    if (((Finding *)linked->pdata[i])->bug == link->bug)
      return TRUE;
  return link->test != NULL;
}

/* Sets @explained for each of @faults that @link's bug accounts for. */
static gboolean
explain_faults (Store *store, const Link *link, GPtrArray *faults, GPtrArray *linked, gboolean *explained,
                GError **error)
{
  g_autofree Bond *bonds = g_new0 (Bond, faults->len);
  for (guint i = 0; i < faults->len; i++)
    {
      GPtrArray *fault = faults->pdata[i];
      if (!measure_bond (store, (Finding **)fault->pdata, fault->len, link, &bonds[i], error))
        return FALSE;
      explained[i] |= always_together (&bonds[i]);
    }
  if (has_linked_failure (linked, link))
    return TRUE;

  Bond rival;
  if (!measure_bond (store, (Finding **)linked->pdata, linked->len, link, &rival, error))
    return FALSE;
  int symptom = find_symptom (bonds, faults->len, rival.of_bug);
  if (symptom >= 0)
    explained[symptom] = TRUE;
  return TRUE;
}

static gboolean
repeats_any (const Finding *failure, GPtrArray *headlines)
{
  for (guint i = 0; i < headlines->len; i++)
    if (headlines_alike (failure->symptom.headline, headlines->pdata[i]))
      return TRUE;
  return FALSE;
}

/* The failures with no bug, less those that say the same as a link's evidence. */
static GPtrArray *
open_failures (GPtrArray *failures, GPtrArray *links, GPtrArray *linked)
{
  g_autoptr (GPtrArray) evidence = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < links->len; i++)
    g_ptr_array_add (evidence, headline_of_line (((Link *)links->pdata[i])->text));

  GPtrArray *open = g_ptr_array_new ();
  for (guint i = 0; i < failures->len; i++)
    {
      Finding *failure = failures->pdata[i];
      g_ptr_array_add (failure->bug != 0 || repeats_any (failure, evidence) ? linked : open, failure);
    }
  return open;
}

GPtrArray *
faults_unexplained (Store *store, GPtrArray *failures, GPtrArray *links, GError **error)
{
  g_autoptr (GPtrArray) linked = g_ptr_array_new ();
  g_autoptr (GPtrArray) open = open_failures (failures, links, linked);
  g_autoptr (GPtrArray) faults = group_into_faults (open);
  g_autofree gboolean *explained = g_new0 (gboolean, faults->len);
  for (guint i = 0; faults->len > 0 && i < links->len; i++)
    if (!explain_faults (store, links->pdata[i], faults, linked, explained, error))
      return NULL;

  for (guint i = faults->len; i-- > 0;)
    if (explained[i])
      g_ptr_array_remove_index (faults, i);
  return g_steal_pointer (&faults);
}
