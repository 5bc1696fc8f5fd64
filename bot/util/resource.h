/* The files of templates/ and db/migrations/, built into the program under those paths. */
#pragma once

#include <glib.h>

/* The file's text, which lasts for ever, or NULL when there is no such file. */
const char *resource_get (const char *path);

/* The names in a folder, sorted. The caller frees them. */
GStrv resource_list (const char *folder);
