/* Shell patterns with *, ? and [a-z]. Each function gives the index of the first that matches, or -1. */
#pragma once

/* For names, in which * also matches a slash. */
int glob_find (char *const *globs, const char *name);

/* For paths, in any letter case and with or without .gz, .bz2, .xz or .zst. A * stays within one folder. A
 * glob matches the end of @path at any depth, unless it starts with a slash. */
int glob_find_path (char *const *globs, const char *path);
