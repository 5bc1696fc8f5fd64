#include "bot/model/verdict.h"

void
verdict_free (Verdict *verdict)
{
  g_free (verdict->job);
  g_free (verdict->build);
  g_free (verdict->cluster);
  g_free (verdict->phrase);
  g_free (verdict->test);
  g_free (verdict->actor);
  g_free (verdict->masked);
  g_free (verdict);
}
