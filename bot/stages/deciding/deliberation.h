/* One subject before the policies: the PolicyInput, and what it was loaded from, for the words to quote. */
#pragma once

#include "bot/decide/plan.h"
#include "bot/facts/assessment.h"
#include "bot/stages/deciding/owner_clues.h"

typedef struct
{
  Bot *bot;
  Assessor *assessor; /* borrowed, like the owners */
  Owners *owners;

  PolicyInput input;
  Assessment *assessment;
  Run *latest_run; /* or NULL */

  /* Empty or NULL until their part of the input is loaded. */
  GPtrArray *other_releases; /* Assessment */
  GPtrArray *rival_bugs;     /* Bug */
  OwnerClues *owner_clues;
  json_object *statement; /* impact_facts () */
  GStringChunk *texts;
} Deliberation;

/* Loads all but the InputParts. @subject's cluster id must outlive the result. */
Deliberation *deliberation_open (Bot *bot, Assessor *assessor, Owners *owners, Subject subject,
                                 GError **error);
void deliberation_free (Deliberation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Deliberation, deliberation_free)

/* Call it at most once. */
gboolean deliberation_load (Deliberation *self, InputParts parts, GError **error);

/* Takes the actions (Action) out of @plan, each with the words of templates/actions/TOPIC: the first line is
 * the reason, and the rest is the text. */
GPtrArray *deliberation_word (const Deliberation *self, Plan *plan, GError **error);
