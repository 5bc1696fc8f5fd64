#include "bot/model/correction.h"

void
correction_free (Correction *correction)
{
  g_free (correction->job);
  g_free (correction->build);
  g_free (correction->cluster);
  g_free (correction->phrase);
  g_free (correction->test);
  g_free (correction->actor);
  g_free (correction->normalised);
  g_free (correction->values);
  g_free (correction);
}
