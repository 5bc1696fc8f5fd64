/* Which bugs and clusters a pass looks at. Those whose runs or fields changed come at once. Any other change,
 * such as a clean run or a new day, can move any conclusion, so the rest then take turns, a bounded number a
 * pass. */
#pragma once

#include "bot/bot.h"

typedef struct
{
  GArray *subjects;      /* Subject */
  json_object *position; /* how far the passes have come, once these are done */
  GStringChunk *names;
} Agenda;

/* A change in @awaits_sources, like any other, gives every subject a turn. */
Agenda *agenda_load (Bot *bot, gboolean awaits_sources, GError **error);

/* Records that its subjects have been looked at. */
gboolean agenda_finish (Bot *bot, const Agenda *agenda, GError **error);

gboolean agenda_was_ever_finished (Bot *bot, gboolean *out_finished, GError **error);

void agenda_free (Agenda *agenda);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Agenda, agenda_free)
