#include "bot/util/spool.h"

#include "bot/util/error.h"

#include <errno.h>
#include <unistd.h>

Spool *
spool_new (GError **error)
{
  g_autofree char *path = NULL;
  Spool spool = { g_file_open_tmp ("regbot-XXXXXX", &path, error) };
  if (spool.descriptor < 0)
    return NULL;
  unlink (path);
  return g_memdup2 (&spool, sizeof spool);
}

void
spool_free (Spool *spool)
{
  close (spool->descriptor);
  g_free (spool);
}

gboolean
spool_append (Spool *spool, const void *bytes, gsize length, GError **error)
{
  for (gsize done = 0; done < length;)
    {
      gssize written = write (spool->descriptor, (const char *)bytes + done, length - done);
      if (written < 0)
        return fail_with (error, ERROR_TEMPORARY, "cannot write in %s: %s", g_get_tmp_dir (),
                          g_strerror (errno));
      done += written;
      spool->size += written;
    }
  return TRUE;
}
