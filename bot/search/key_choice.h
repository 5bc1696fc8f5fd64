/* Which piece of its literals stands for a pattern in the scanner. The rarer the piece is in the text, the
 * less there is to confirm; how many of the patterns hold a piece is the estimate of that. */
#pragma once

#include "bot/search/pattern.h"

typedef struct KeyChoice KeyChoice;

/* @patterns is an array of Pattern. */
KeyChoice *key_choice_new (GPtrArray *patterns);
void key_choice_free (KeyChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KeyChoice, key_choice_free)

/* Lower-case keys, one of which is in every line that @pattern matches; or NULL if they would be too short to
 * be of use. The caller frees them. */
GStrv key_choice_pick (const KeyChoice *choice, const Pattern *pattern);
