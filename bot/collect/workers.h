/* Threads that work on one CI source, each with a connection of its own. Results come back in the order
 * they were asked for, so that a pass does the same whatever the timing. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/ci_source.h"

typedef struct Workers Workers;
typedef void (*WorkFunc) (CiSource *source, gpointer task);

/* One for each processor; or for a server, network.parallel. */
Workers *workers_new (Bot *bot, const CiConfig *ci, GError **error);

/* Every task must have been taken back. */
void workers_free (Workers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Workers, workers_free)

/* Lends a source, for use while no task is under way. */
CiSource *workers_source (Workers *workers);

void workers_start (Workers *workers, WorkFunc func, gpointer task);

/* Whether enough tasks are under way. Each holds its result in memory until it is taken. */
gboolean workers_are_busy (const Workers *workers);

/* Waits for the oldest task. NULL when there is none. */
gpointer workers_take (Workers *workers);
