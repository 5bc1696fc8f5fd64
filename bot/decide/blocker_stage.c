#include "bot/decide/blocker_stage.h"

const char *
blocker_stage_keyword (BlockerStage stage, const KeywordsConfig *keywords)
{
  const char *const words[] = { NULL, keywords->blocker, keywords->requested, keywords->proposed,
                                keywords->blocked };
  return words[stage];
}

const char *
blocker_stage_name (BlockerStage stage)
{
  static const char *const names[] = { "none", "suspected", "requested", "proposed", "blocked" };
  return names[stage];
}

BlockerStage
blocker_stage (const Bug *bug, const KeywordsConfig *keywords)
{
  BlockerStage stage = STAGE_BLOCKED;
  while (stage > STAGE_NONE && !bug_has_keyword (bug, blocker_stage_keyword (stage, keywords)))
    stage--;
  return stage;
}

const BugChange *
keyword_last_change (const Bug *bug, const char *keyword, gboolean added)
{
  for (guint i = bug->history->len; i > 0; i--)
    {
      const BugChange *change = bug->history->pdata[i - 1];
      if (change->field == BUG_FIELD_KEYWORD
          && g_ascii_strcasecmp (added ? change->added : change->removed, keyword) == 0)
        return change;
    }
  return NULL;
}

gint64
keyword_since (const Bug *bug, const char *keyword)
{
  const BugChange *change = keyword_last_change (bug, keyword, TRUE);
  return change ? change->time : bug->created;
}
