/* Which component owns the cause of a fault, going by kinds of evidence that are independent of each other.
 * All strings are borrowed. */
#pragma once

#include "bot/model/link.h"

/* The weightiest first. */
typedef enum
{
  OWNER_CLUE_SUSPECT, /* the change that regbot is confident of */
  OWNER_CLUE_FIX,     /* the repository of the fix */
  OWNER_CLUE_LOG,     /* what an early unusual line names */
  OWNER_CLUE_TEST,    /* the owner of the failing test */
  OWNER_CLUE_SYMPTOM, /* what the failure names, which may only be reporting it */
  OWNER_CLUE_LEAD,    /* the first suspect, when it is well ahead though regbot is not confident */
  OWNER_CLUE_SCOPE,   /* the one value of a variant that fails */
  OWNER_CLUE_COUNT
} OwnerClue;

/* A change in the range of the onset. */
typedef struct
{
  const char *component; /* or NULL */
  double score;
  gboolean confident;
  gboolean tied_by_content; /* by its title, paths or diff, which no other clue goes by */
} SuspectedChange;

/* The component that each kind of evidence points to, or NULL. */
typedef struct
{
  const char *fix, *log, *test, *symptom, *scope;
  const SuspectedChange *suspects; /* best first */
  guint n_suspects;
} OwnerEvidence;

typedef enum
{
  OWNER_OF_FILED_BUG, /* a tie moves nothing, and neither does a symptom */
  OWNER_OF_NEW_BUG,   /* the weightier clue breaks a tie */
} OwnerQuestion;

typedef struct
{
  const char *owner; /* the component with the most clues, or NULL */
  gboolean agrees[OWNER_CLUE_COUNT];
  int clues; /* how many agree */
} Ownership;

Ownership ownership_weigh (const OwnerEvidence *evidence, OwnerQuestion question);

/* The test that more than half of @links (Link) failed in, or NULL. */
const char *links_main_test (const GPtrArray *links);
