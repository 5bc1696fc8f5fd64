#include "bot/match/links_lock.h"

LinksLock *
links_lock (void)
{
  static LinksLock lock;
  g_rec_mutex_lock (&lock);
  return &lock;
}

void
links_unlock (LinksLock *lock)
{
  g_rec_mutex_unlock (lock);
}
