/* Ranks changes against failures, as a pure function.
 *
 * Each failure hands out its share of the blame in proportion to the odds that its clues give each change,
 * and keeps some back for causes that are no change. So a text that fits every change, or none, moves
 * nothing. */
#pragma once

#include "bot/suspects/clues.h"

/* [change_to_json() + {score, confident, component, reasons}], best first. @complete says that the candidates
 * are all the changes there are; without that, none is confident. */
json_object *blame_rank (const FailureTexts *failures, const Candidate *candidates, guint count,
                         gboolean complete);
