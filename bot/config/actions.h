/* The `actions` section: what the bot may do unprompted, and how much of it. */
#pragma once

#include "bot/config/setting.h"
#include "bot/model/action.h"

typedef enum
{
  AUTONOMY_OFF,
  AUTONOMY_PROPOSE,
  AUTONOMY_AUTO,
} Autonomy;

/* In writes. Each write is one comment, however many actions it carries. */
typedef struct
{
  gint64 per_bug; /* in any seven days */
  gint64 per_pass;
  gint64 per_day;
} CapsConfig;

/* A pass that wants more new writes than @minimum, and more than @factor times a usual day's, makes none. */
typedef struct
{
  gint64 minimum;
  double factor;
} FloodConfig;

typedef struct
{
  Autonomy autonomy[ACTION_KIND_COUNT];
  CapsConfig caps;
  FloodConfig flood;
  gint64 settle; /* how long the server may still be working on a write that gave no answer */
} ActionsConfig;

extern const Section actions_section;
