/* Reads one log into the form in which it is stored: cleaned, redacted, and cut to size. */
#pragma once

#include "bot/ports/store_text.h"
#include "bot/read/file_reader.h"

typedef struct
{
  gint64 kept; /* bytes */
  gint64 cut;
  gboolean has_cut_line; /* one was longer than TEXT_MAX_LINE */
} LogTotals;

/* Of a log longer than @allowance, the first quarter of that and the last three are kept, with a line between
 * them that says so. Lines keep their numbers. After an error, what was read before it is in @pack. */
gboolean log_read (FileReader *reader, gint64 allowance, TextPack *pack, LogTotals *out_totals,
                   GError **error);
