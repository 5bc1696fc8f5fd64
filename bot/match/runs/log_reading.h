/* One pass over a failed run's logs, for their unusual lines and for where their failures lie. */
#pragma once

#include "bot/match/runs/baselines.h"
#include "bot/model/occurrence.h"
#include "bot/ports/store_text.h"
#include "bot/text/outline.h"

/* A run keeps this many unusual lines: faults before other output, and both ends of each log first. It also
 * keeps any further fault that a bug may quote. */
#define MAX_UNUSUAL_LINES 400

typedef struct
{
  const TextFile *file;
  Outline *outline;    /* finished */
  const GArray *tests; /* Span, from that */
  gboolean console;
} LogOutline;

typedef struct
{
  GPtrArray *files;     /* TextFile */
  GArray *outlines;     /* LogOutline, of each log */
  GPtrArray *lines;     /* Occurrence */
  GArray *surplus_keys; /* as Symptom.keys has them */
} LogReading;

/* @failures (Failure) are the run's, which its logs may repeat. */
LogReading *logs_read (Store *store, const JobBaseline *baseline, const Run *run, GPtrArray *failures,
                       GError **error);
void log_reading_free (LogReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LogReading, log_reading_free)
