/* Bots for threads to borrow. Its size limits how much of one kind of work goes on at once. */
#pragma once

#include "bot/bot.h"

typedef struct BotPool BotPool;

/* Each Bot opens on first use. With a @fixed_now other than 0, their clocks stand still. */
BotPool *bot_pool_new (const Config *config, Capabilities capabilities, guint size, gint64 fixed_now);

/* Every loan must have ended. */
void bot_pool_free (BotPool *pool);

typedef struct
{
  BotPool *pool;
  Bot *bot;
} BotLoan;

/* Lends a Bot with its clock set and this thread's GCancellable. @actor must outlast the loan.
 * ERROR_TEMPORARY when none has come free after a while. */
BotLoan *bot_pool_lend (BotPool *pool, const char *actor, GError **error);
void bot_loan_end (BotLoan *loan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BotLoan, bot_loan_end)
