#include "bot/decide/topic.h"

static const struct
{
  const char *name;
  ActionKind kind;
} TOPICS[] = {
  [TOPIC_SIGHTING] = { "sighting", ACTION_COMMENT },
  [TOPIC_UPDATE] = { "update", ACTION_COMMENT },
  [TOPIC_TWO_FAULTS] = { "two-faults", ACTION_COMMENT },
  [TOPIC_QUIET] = { "quiet", ACTION_COMMENT },
  [TOPIC_RECURRENCE] = { "recurrence", ACTION_COMMENT },
  [TOPIC_VERIFIED] = { "verified", ACTION_VERIFIED },
  [TOPIC_NOT_FIXED] = { "not-fixed", ACTION_NOT_FIXED },
  [TOPIC_REOPEN] = { "reopen", ACTION_REOPEN },
  [TOPIC_DUPLICATE] = { "duplicate", ACTION_DUPLICATE },
  [TOPIC_REASSIGN] = { "reassign", ACTION_REASSIGN },
  [TOPIC_OWNER] = { "owner", ACTION_COMMENT },
  [TOPIC_IMPACT] = { "impact", ACTION_IMPACT },
  [TOPIC_NEEDINFO] = { "needinfo", ACTION_NEEDINFO },
  [TOPIC_BLOCKER] = { "blocker", ACTION_KEYWORDS },
  [TOPIC_KEYWORDS] = { "keywords", ACTION_KEYWORDS },
  [TOPIC_KEYWORDS_OUTDATED] = { "keywords-outdated", ACTION_KEYWORD_REMOVAL },
  [TOPIC_BLOCKER_CLOSED] = { "blocker-closed", ACTION_KEYWORD_REMOVAL },
  [TOPIC_FILE] = { "file", ACTION_FILE },
};

const char *
topic_name (Topic topic)
{
  return TOPICS[topic].name;
}

ActionKind
topic_kind (Topic topic)
{
  return TOPICS[topic].kind;
}

char *
topic_key (Topic topic, Subject subject, const char *occasion)
{
  g_autofree char *key = subject_key (subject);
  return g_strjoin (":", topic_name (topic), key, occasion ?: "", NULL);
}

char *
occasion_after (const Action *previous)
{
  return previous ? g_strdup_printf ("after-%" G_GINT64_FORMAT, previous->id) : g_strdup ("first");
}
