/* How far a bug is in being judged as an upgrade blocker, which its keywords say. */
#pragma once

#include "bot/config/tracker.h"
#include "bot/model/bug.h"

typedef enum
{
  STAGE_NONE,
  STAGE_SUSPECTED,
  STAGE_REQUESTED,
  STAGE_PROPOSED,
  STAGE_BLOCKED,
} BlockerStage;

/* The latest stage whose keyword the bug has. */
BlockerStage blocker_stage (const Bug *bug, const KeywordsConfig *keywords);

/* NULL for STAGE_NONE. */
const char *blocker_stage_keyword (BlockerStage stage, const KeywordsConfig *keywords);

/* "suspected", "requested", "proposed" or "blocked". */
const char *blocker_stage_name (BlockerStage stage);

/* The latest change that added @keyword, or else removed it; or NULL. @bug needs its history. */
const BugChange *keyword_last_change (const Bug *bug, const char *keyword, gboolean added);

/* When the bug got @keyword: at its filing, unless its history says otherwise. */
gint64 keyword_since (const Bug *bug, const char *keyword);
