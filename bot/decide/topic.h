/* What regbot can have to say about a bug or a cluster. */
#pragma once

#include "bot/model/action.h"

typedef enum
{
  TOPIC_SIGHTING,
  TOPIC_UPDATE,
  TOPIC_TWO_FAULTS,
  TOPIC_QUIET,
  TOPIC_RECURRENCE,
  TOPIC_VERIFIED,
  TOPIC_NOT_FIXED,
  TOPIC_REOPEN,
  TOPIC_DUPLICATE,
  TOPIC_REASSIGN,
  TOPIC_OWNER,
  TOPIC_IMPACT,
  TOPIC_NEEDINFO,
  TOPIC_BLOCKER,
  TOPIC_KEYWORDS,
  TOPIC_KEYWORDS_OUTDATED,
  TOPIC_BLOCKER_CLOSED,
  TOPIC_FILE,
} Topic;

/* It names the template in templates/actions/ and starts the action's key, so it must never change. */
const char *topic_name (Topic topic);

ActionKind topic_kind (Topic topic);

/* An Action.key, so that a topic comes up once for each @occasion, which may be NULL. The caller frees it. */
char *topic_key (Topic topic, Subject subject, const char *occasion);

/* Names the occasion that follows @previous, which may be NULL. The caller frees it. */
char *occasion_after (const Action *previous);
