/* Takes a run's reports and logs out of an archive. */
#pragma once

#include "bot/config/logs.h"
#include "bot/read/packed_file.h"

#define ARCHIVE_MAX_DEPTH 3

/* Copies each member of @packed that may be read into @spool, and adds it to @files as ARCHIVE/MEMBER. No
 * member's name is ever used as a path. After an error, the members before it are there. */
gboolean archive_unpack (PackedFile *packed, const RunFile *archive, const LogsConfig *config, Spool *spool,
                         GPtrArray *files, GError **error);
