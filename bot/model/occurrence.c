#include "bot/model/occurrence.h"

static void
symptom_clear (Symptom *symptom)
{
  g_free (symptom->test);
  g_free (symptom->sample);
  g_free (symptom->headline);
  g_free (symptom->cluster);
  g_clear_pointer (&symptom->keys, g_array_unref);
}

void
symptom_free (Symptom *symptom)
{
  symptom_clear (symptom);
  g_free (symptom);
}

void
occurrence_free (Occurrence *occurrence)
{
  symptom_clear (&occurrence->symptom);
  g_free (occurrence->file);
  g_free (occurrence->text);
  g_free (occurrence);
}
