/* A rule that a person wrote to link runs to a bug. */
#pragma once

#include "bot/model/subject.h"

typedef gint64 RuleId;

typedef struct
{
  RuleId id; /* never reused */
  BugId bug;
  GStrv patterns;   /* each must match a line of the run */
  GStrv exclusions; /* none may match a line of the run */
  gboolean regex;   /* otherwise both are literal */
  gboolean ignore_case;
  char *job;      /* a regular expression for part of the job's name, or NULL */
  GStrv variants; /* KEY=VALUE; the values of one key are alternatives */
  char *file;     /* a glob for the files to read, or NULL */
  gint64 gap;     /* if not 0, more seconds than this must lie between two lines that match patterns[0] */
  gboolean forced;
  char *author;
  gint64 created;
  gint64 runaways; /* runs on which one of its regular expressions was stopped */
} Rule;

/* A rule with empty lists. */
Rule *rule_new (void);
void rule_free (Rule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rule, rule_free)
