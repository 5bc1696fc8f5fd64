/* Held while links change or conclusions are drawn from them, so that none rests on half a pass. It is one
 * lock for the process, and its holder may take it again. Never wait for the network under it. */
#pragma once

#include <glib.h>

typedef GRecMutex LinksLock;

LinksLock *links_lock (void);
void links_unlock (LinksLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LinksLock, links_unlock)
