/* Where a repository's mirror lies, and the disk that regbot's own mirrors take. */
#pragma once

#include "bot/config/config.h"

typedef struct
{
  const GitConfig *entry;
  char *root;   /* the folder that the entry's disk budget covers */
  char *path;   /* may not exist yet */
  char *remote; /* the URL to fetch */
} Mirror;

/* By the entry with the longest prefix of @url, which may also be org/name. */
Mirror *mirror_locate (const Config *config, const char *url, GError **error);
void mirror_free (Mirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mirror, mirror_free)

/* Marks a mirror as made by regbot. No other is ever removed. */
gboolean mirror_claim (const char *path, GError **error);
gboolean mirror_is_ours (const char *path);

/* Notes that it was needed now. */
void mirror_touch (const char *path);

/* Removes what a killed fetch left behind. libgit2 never repacks, so a mirror with too many packs goes too.
 */
void mirror_tidy (const char *path);

/* Removes the least recently needed of regbot's mirrors under @root, except @kept. FALSE when there is none.
 */
gboolean mirror_evict (const char *root, const char *kept);

gint64 folder_size (const char *path);
