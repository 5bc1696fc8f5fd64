/* What one bug's text shows about one failure: that it quotes the same, or another, or only names the test.
 */
#pragma once

#include "bot/match/bugs/family.h"
#include "bot/text/same.h"

typedef struct
{
  Comparison comparison;  /* the best between a fault of the failure and one that the bug quotes */
  const Passage *passage; /* where that stands */
  gboolean other_cause;   /* it quotes no such failure, but one whose cause starts alike and ends otherwise */
  gboolean same_frame;    /* some trace in it has the failure's innermost frame */
  gboolean other_frame;   /* it has traces, and none does */

  const Line *valuing; /* a sentence of the report with a value that the failure compared, or NULL */
  const Passage *valuing_passage;
  const Line *valued; /* the cause that has it */

  const Line *naming; /* the line that names the failure's test, or NULL */
  const Passage *naming_passage;
  gboolean only_names;      /* it reports that this test fails, and quotes no cause */
  gboolean is_bystander;    /* the bug shows the failure only beside the one that it is about */
  gboolean fails_otherwise; /* it shows this test, or this function, failing with another message */
} Evidence;

/* @faults (Fault) are those of one text. The result borrows from them and from @family. */
Evidence evidence_find (GPtrArray *faults, const Family *family);
