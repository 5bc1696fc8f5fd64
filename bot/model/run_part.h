/* What one handed-in file gave to its run, kept so that later files can be added to it or take its place. */
#pragma once

#include "bot/model/run.h"
#include "bot/model/run_file.h"

/* Owns its members. */
typedef struct
{
  char *name;      /* as it was handed in */
  char *stored_as; /* differs where another file of the run had that name first */
  char *origin;    /* its path, or empty if it was pushed; NULL if that is not known */
  gint64 checksum;
  json_object *variants; /* that were given with it */
  gboolean has_result;   /* a result was given with it */
  RunResult result;
  gboolean partial;
  char *problems;    /* one a line, without its name; or NULL */
  GByteArray *cases; /* a record from bot/read/run_tests.h; NULL if it is no report */
} RunPart;

/* An empty array of RunPart. */
GPtrArray *run_parts_new (void);

/* Lends the new element for more facts. */
RunPart *run_parts_add (GPtrArray *parts, const char *name);

void run_part_add_problem (RunPart *part, const char *problem);
