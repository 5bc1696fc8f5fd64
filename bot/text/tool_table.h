/* The data behind tools.h. */
#pragma once

#include "bot/text/tools.h"

/* @pattern is a PCRE2 regex that matches from the start of the line. It may have the groups (?<name>),
 * (?<file>) and (?<message>), and no other that captures. The first rule that matches counts. */
typedef struct
{
  LineKind kind;
  LineTrait traits;
  const char *pattern;
  const char
      *cue; /* three bytes or more that every match has, if the pattern searches all the line; or NULL */
} ToolRule;

/* Ends with a rule that has no pattern. */
extern const ToolRule tool_rules[];

/* Regexes that are looked for anywhere in a frame, and in a message. */
extern const char foreign_frames[], crash_messages[], comparisons[], assertion_heads[], compared_strings[],
    error_matchers[];

/* How tools that are not in the table say that a case did not fail. */
extern const char passing_cases[];
