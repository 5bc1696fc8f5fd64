/* What the store keeps of a failure's structure. */
#pragma once

#include "bot/model/occurrence.h"
#include "bot/text/fault.h"

/* Equal for failures of one test whose lines all read alike, values included. */
SymptomId symptom_identify (const Fault *fault);

/* Fills in what @symptom says from @fault, which was read from its sample. */
void symptom_describe (Symptom *symptom, const Fault *fault);

/* Appends the keys of @statement to @groups (guint32) as one group. */
void keys_add_group (GArray *groups, const Statement *statement);

/* How many of a group of @count a bug must have to be worth comparing. */
guint keys_needed (guint count);

/* Whether @terms, a set of guint32, has that many of any of the groups in @keys. */
gboolean keys_reach (const guint32 *keys, gsize count, GHashTable *terms);
