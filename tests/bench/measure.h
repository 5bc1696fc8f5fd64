/* CPU time of this process and of others, and results against their targets. */
#pragma once

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#define MEGABYTE 1e6

static inline void
must (gboolean done, GError *const *error)
{
  if (!done)
    g_error ("%s", (*error)->message);
}

static inline double
cpu_seconds (void)
{
  struct timespec time;
  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline double
children_cpu_seconds (void)
{
  struct rusage usage;
  getrusage (RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
         + (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* The CPU seconds that a program takes. @out_output may be NULL. Status 1 is ripgrep's "no match". */
static inline double
time_program (const char *const *argv, char **out_output)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *output = NULL;
  int status = 0;
  double start = children_cpu_seconds ();
  /* With this flag and a full path GLib need not fork, which would bill the child for our page tables. */
  g_autofree char *program = g_find_program_in_path (argv[0]);
  if (program == NULL)
    g_error ("%s is not installed", argv[0]);
  g_auto (GStrv) words = g_strdupv ((GStrv)argv);
  g_free (words[0]);
  words[0] = g_steal_pointer (&program);
  must (g_spawn_sync (NULL, words, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &output, NULL, &status,
                      &error),
        &error);
  if (!WIFEXITED (status) || WEXITSTATUS (status) > 1)
    g_error ("%s failed", argv[0]);
  if (out_output != NULL)
    *out_output = g_steal_pointer (&output);
  return children_cpu_seconds () - start;
}

/* Ends a line of results, and clears @all_met if its target was missed. */
static inline void
print_outcome (gboolean met, gboolean *all_met)
{
  printf ("  %s\n", met ? "ok" : "MISSED");
  fflush (stdout);
  *all_met &= met;
}

static inline int
remove_entry (const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
              G_GNUC_UNUSED struct FTW *place)
{
  return remove (path);
}

static inline void
remove_folder (const char *path)
{
  nftw (path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
