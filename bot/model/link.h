/* Why a run counts toward a bug or a cluster, and the unusual lines of its logs. */
#pragma once

#include "bot/model/run.h"
#include "bot/model/subject.h"

/* The hash of a normalised line, or of a test's name and normalised text. Never 0. */
typedef gint64 SymptomId;

typedef enum
{
  LINK_TEXT,   /* the run prints what the bug quotes; also every run of a cluster */
  LINK_RULE,   /* a person's rule hit it */
  LINK_PERSON, /* a person linked it, or a run with the same signature */
} LinkOrigin;

/* The ground on which a text is linked. */
typedef enum
{
  BASIS_NONE,           /* also for a rule, a person or a cluster */
  BASIS_CAUSE_AND_TEST, /* the bug quotes its cause, from the same test or the same innermost frame */
  BASIS_CAUSE,          /* the bug quotes a cause that is particular enough by itself */
  BASIS_LINE,           /* the bug quotes an unusual line of a log */
  BASIS_VALUES,         /* the bug quotes its cause with other values */
  BASIS_NAME,           /* the bug names its test, and quotes no cause */
  BASIS_SEARCH,         /* a search link in the bug finds it */
  BASIS_LIKENESS,       /* the bug is clearly nearer than any other, and its cause is much alike */
  N_BASES
} Basis;

/* "cause-and-test", "cause", "line", "values", "name", "search" or "likeness"; NULL for BASIS_NONE. */
const char *basis_name (Basis basis);
Basis basis_from_name (const char *name);

/* Owns its strings, any of which may be NULL. */
typedef struct
{
  RunId run;
  BugId bug;     /* 0 for a cluster */
  char *cluster; /* NULL for a bug */
  LinkOrigin origin;
  Basis basis;
  double confidence;
  SymptomId symptom; /* 0 if it rests on none */
  gint64 rule;
  char *actor;  /* who linked it */
  int failures; /* for a cluster: how many of the run's tests it failed */

  /* The evidence in the run. */
  char *test; /* NULL when it is a log line */
  char *file;
  gint64 line; /* in @file, or in the test's failure text; from 1 */
  gint64 time;
  char *text; /* the line as printed */

  /* The evidence in the bug. */
  char *signature;  /* normalised line, or pattern */
  GStrv signatures; /* every signature of the bug that this run hit; never NULL when read from the store */
  char *quote;
  BugId quoted_in; /* @bug, or its duplicate or clone */
  int comment;     /* 0 is the description, -1 the summary */
  BugId runner_up; /* may be restricted */
  double runner_up_confidence;
} Link;

void link_free (Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Link, link_free)

/* "text", "rule" or "person". */
const char *link_origin_name (LinkOrigin origin);

/* The evidence as commands show it, without the run or the runner-up. The caller owns it. */
json_object *link_to_json (const Link *link);

/* A line that passing runs do not print, where it first appears in a run. Owns its strings. */
typedef struct
{
  RunId run;
  char *file;
  gint64 line;
  gint64 time; /* 0 when neither it nor a line before it has one */
  char *text;  /* as printed */
  char *normalised;
  SymptomId symptom;
  gboolean console; /* from the log in which the job reports its own failures, so more effect than cause */
  int repeats;      /* in this run */
  gboolean fault;   /* its words report a fault */
  BugId bug;        /* that it links the run to; may be restricted */

  /* Only for lines that a subject's runs share. */
  int runs;         /* of those examined, how many print it */
  int examined;     /* how many runs were examined */
  guint64 run_set;  /* a bit for each of the examined runs that prints it */
  gint64 offset;    /* mean seconds after the run's start; -1 when unknown */
  double own_share; /* of the latest runs of any kind that print it, the share that are the subject's */
} UnusualLine;

void unusual_line_free (UnusualLine *line);

/* Whether it is mostly its subject's runs that print it. */
gboolean unusual_line_is_own (const UnusualLine *line);

/* The caller owns it. */
json_object *unusual_line_to_json (const UnusualLine *line);
