/* The bug that one failure of a run belongs to, whether or not the run is stored or has been matched. */
#pragma once

#include "bot/match/triage.h"
#include "bot/model/occurrence.h"

typedef struct
{
  Link *link;       /* NULL if there is no bug that everyone may see */
  gboolean is_sure; /* a person said so, or the bug quotes the failure's cause */
  gboolean is_open;
} KnownBug;

/* An array of Link: what people's rules find in @run, which lies in @store. */
GPtrArray *known_rule_links (Triage *triage, Store *store, const Run *run, GError **error);

/* The best bug for @occurrence, which printed @text: a sure link before another, and then an open bug. The
 * caller frees the link. */
gboolean known_bug_find (Triage *triage, const Run *run, GPtrArray *rule_links, const Occurrence *occurrence,
                         const char *text, KnownBug *out_known, GError **error);
