#include "bot/model/finding.h"

static void
symptom_clear (Symptom *symptom)
{
  g_free (symptom->test);
  g_free (symptom->sample);
  g_free (symptom->headline);
  g_free (symptom->cluster);
}

void
symptom_free (Symptom *symptom)
{
  symptom_clear (symptom);
  g_free (symptom);
}

void
finding_free (Finding *finding)
{
  symptom_clear (&finding->symptom);
  g_free (finding->file);
  g_free (finding->text);
  g_free (finding);
}
