/* Masking: a log line without what changes from run to run, so that equal faults give equal text.
 *
 *   Jan 07 04:34:59 node-3 kubelet[1988]: E0107 04:34:59.2845 1988 sync.go:190] pod "dns-x7k2p": took 3m2s
 *   pod "dns-<id>": took <duration>
 *
 * The placeholders are <time>, <duration>, <ip>, <node>, <version>, <path>, <id> and <n>. Words, such as an
 * operator, a namespace or an alert, and error codes stay. Safe from any thread, and linear in time. */
#pragma once

#include <glib.h>

/* Raised whenever any line would mask differently. Whatever stores masked text stores this beside it. */
#define MASK_VERSION 1

/* Bytes of a line that are read. The rest is left out. */
#define MASK_MAX_LINE 2048

/* Replaces the contents of @out with @line masked: no prefixes or colour codes, single spaces, valid UTF-8.
 * @line is any bytes, without its newline; @length may be -1. The result may be empty. */
void mask_line (const char *line, gssize length, GString *out);

/* The same as a new string, which the caller frees. */
char *mask_line_dup (const char *line, gssize length);
