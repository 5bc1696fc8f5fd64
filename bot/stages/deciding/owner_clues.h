/* Gathers the evidence of who owns a fault, which bot/decide/ownership.h weighs. */
#pragma once

#include "bot/decide/ownership.h"
#include "bot/facts/assessment.h"
#include "bot/facts/owners.h"

typedef struct
{
  OwnerEvidence evidence;

  /* What it rests on, for the words. */
  json_object *suspects;         /* of suspects_of_subject (), or NULL */
  json_object *fix;              /* change_to_json () */
  GPtrArray *lines;              /* UnusualLine */
  const UnusualLine *first_line; /* the earliest that the runs share, or NULL */
  const UnusualLine *log_line;
  const char *log_name, *symptom_name; /* a namespace, operator or repository */
  const char *test;
  const char *variant, *value;
} OwnerClues;

/* The result borrows from all its arguments. @links (Link) are the latest first. */
OwnerClues *owner_clues_load (Bot *bot, Owners *owners, const Assessment *assessment, const GPtrArray *links,
                              GError **error);
void owner_clues_free (OwnerClues *clues);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (OwnerClues, owner_clues_free)

/* Adds to @view:
 *
 *   owner,
 *   clues: [{kind: suspect|fix|log|test|symptom|lead|scope, component, ...}],   those for the owner
 *   suspects: [up to three, near the top score],
 *   first_line, first_line_is_clue */
void owner_clues_put (json_object *view, const OwnerClues *clues, const Ownership *ownership);
