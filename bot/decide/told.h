/* What an action told a bug's readers, kept in Action.facts for later passes to compare with. The stored form
 * is known only here. */
#pragma once

#include "bot/decide/policy_input.h"

/* Notes the present variants and trend, and the variants that @previous told of, which may be NULL. */
void told_note_sighting (Action *action, const PolicyInput *input, const Action *previous);
gboolean told_of_variant (const Action *action, const char *name);
gboolean told_of_trend (const Action *action, TrendDirection trend);

void told_note_statement (Action *action, const PolicyInput *input);
gboolean told_this_statement (const Action *action, const PolicyInput *input);
gboolean told_every_answer (const Action *action);
