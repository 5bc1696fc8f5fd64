/* A bug's summary or one of its comments, read for what it says that the bug's failures print. */
#pragma once

#include "bot/model/bug.h"
#include "bot/text/fault.h"

#define IN_SUMMARY (-1)

typedef struct
{
  BugId bug;
  int comment;         /* 0 is the description; or IN_SUMMARY */
  GPtrArray *lines;    /* Line */
  GPtrArray *faults;   /* Fault, from those */
  GPtrArray *searches; /* SearchLink */
} Passage;

/* Whether @line of @bug's text is no evidence. */
typedef gboolean (*BugLineFilter) (BugId bug, const Line *line, gpointer data);

/* Appends the Passages of @bug to @passages, which frees them with passage_free (). Comments by the bot, and
 * those written after @now unless it is 0, are left out. @filter may be NULL. */
void passages_read (const Bug *bug, gint64 now, BugLineFilter filter, gpointer data, GPtrArray *passages);
void passage_free (Passage *passage);

/* Whether a person's words or a tool's line in @passage name @test. Gives that line, or NULL. */
const Line *passage_find_test (const Passage *passage, const char *test);
