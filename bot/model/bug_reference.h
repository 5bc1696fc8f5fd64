/* How people name a bug. Every command and page reads such a name here. */
#pragma once

#include "bot/model/subject.h"

/* The bug that the whole of @text names, or 0. It reads 123, #123, Bug 123, bz#123 and a tracker's URL, both
 * .../show_bug.cgi?id=123#c4 and the short https://tracker/123. A pull request's or a run's URL is no bug. */
BugId bug_reference_parse (const char *text);
