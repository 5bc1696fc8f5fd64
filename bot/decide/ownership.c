#include "bot/decide/ownership.h"

#define LEAD_FACTOR 1.5 /* over every other component's changes */

static gboolean
first_suspect_leads (const OwnerEvidence *evidence)
{
  const SuspectedChange *first = &evidence->suspects[0];
  for (guint i = 1; i < evidence->n_suspects; i++)
    {
      const SuspectedChange *other = &evidence->suspects[i];
      if (g_strcmp0 (other->component, first->component) != 0 && LEAD_FACTOR * other->score > first->score)
        return FALSE;
    }
  return first->tied_by_content;
}

static Ownership
case_for (const char *component, const char *const named[OWNER_CLUE_COUNT])
{
  Ownership ownership = { component };
  for (OwnerClue clue = 0; clue < OWNER_CLUE_COUNT; clue++)
    {
      ownership.agrees[clue] = named[clue] != NULL && g_ascii_strcasecmp (named[clue], component) == 0;
      ownership.clues += ownership.agrees[clue];
    }
  return ownership;
}

Ownership
ownership_weigh (const OwnerEvidence *evidence, OwnerQuestion question)
{
  const char *named[OWNER_CLUE_COUNT] = {
    [OWNER_CLUE_FIX] = evidence->fix,
    [OWNER_CLUE_LOG] = evidence->log,
    [OWNER_CLUE_TEST] = evidence->test,
    [OWNER_CLUE_SCOPE] = evidence->scope,
  };
  if (question == OWNER_OF_NEW_BUG && evidence->test == NULL)
    named[OWNER_CLUE_SYMPTOM] = evidence->symptom;
  if (evidence->n_suspects > 0 && evidence->suspects[0].confident)
    named[OWNER_CLUE_SUSPECT] = evidence->suspects[0].component;
  else if (evidence->n_suspects > 0 && first_suspect_leads (evidence))
    named[OWNER_CLUE_LEAD] = evidence->suspects[0].component;

  Ownership best = { 0 };
  gboolean tied = FALSE;
  for (OwnerClue clue = 0; clue < OWNER_CLUE_COUNT; clue++)
    {
      if (named[clue] == NULL || best.agrees[clue])
        continue;
      Ownership rival = case_for (named[clue], named);
      if (rival.clues >= best.clues)
        tied = rival.clues == best.clues;
      if (rival.clues > best.clues)
        best = rival;
    }
  return tied && question == OWNER_OF_FILED_BUG ? (Ownership){ 0 } : best;
}

const char *
links_main_test (const GPtrArray *links)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < links->len; i++)
    {
      char *test = ((const Link *)links->pdata[i])->test;
      if (test == NULL)
        continue;
      guint runs = GPOINTER_TO_UINT (g_hash_table_lookup (counts, test)) + 1;
      if (2 * runs > links->len)
        return test;
      g_hash_table_insert (counts, test, GUINT_TO_POINTER (runs));
    }
  return NULL;
}
