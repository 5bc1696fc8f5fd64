#include "bot/model/subject.h"

char *
subject_key (Subject subject)
{
  return subject.bug != 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, subject.bug) : g_strdup (subject.cluster);
}
