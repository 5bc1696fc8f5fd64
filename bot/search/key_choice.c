#include "bot/search/key_choice.h"

#include <math.h>
#include <string.h>

/* A shorter literal is in so many lines that the outline filters better. */
#define MIN_KEY 4
#define MAX_KEY 32

/* Vectorscan's first stage looks at this many bytes at the end of a key, so those should be the rare ones. */
#define TAIL 8
#define HALF_TAIL 4

/* Beyond this, length says little about how rare a key is. */
#define TELLING_LENGTH 16

#define MAX_COUNTER_BITS 20
#define CASE_BITS 0x2020202020202020u
#define GOLDEN_RATIO 0x9e3779b97f4a7c15u

/* How often each piece of TAIL bytes, and of half that, occurs in the literals. Pieces share counters. */
struct KeyChoice
{
  guint bits;
  guint32 *counters;
};

static guint32 *
counter_of (const KeyChoice *choice, const char *literal, gsize end, gsize length)
{
  guint64 piece = 0;
  length = MIN (length, end);
  memcpy (&piece, literal + end - length, length);
  return &choice->counters[((piece | CASE_BITS) * GOLDEN_RATIO) >> (64 - choice->bits)];
}

static void
count_pieces (KeyChoice *choice, const char *literal)
{
  for (gsize end = MIN_KEY, length = strlen (literal); end <= length; end++)
    {
      ++*counter_of (choice, literal, end, HALF_TAIL);
      ++*counter_of (choice, literal, end, TAIL);
    }
}

KeyChoice *
key_choice_new (GPtrArray *patterns)
{
  KeyChoice *choice = g_new0 (KeyChoice, 1);
  choice->bits = MIN (g_bit_storage (patterns->len) + 9, MAX_COUNTER_BITS);
  choice->counters = g_new0 (guint32, (gsize)1 << choice->bits);
  for (guint i = 0; i < patterns->len; i++)
    {
      GPtrArray *clauses = pattern_literals (patterns->pdata[i]);
      for (guint clause = 0; clause < clauses->len; clause++)
        for (char **literal = clauses->pdata[clause]; *literal != NULL; literal++)
          count_pieces (choice, *literal);
    }
  return choice;
}

void
key_choice_free (KeyChoice *choice)
{
  g_free (choice->counters);
  g_free (choice);
}

/* Of the key that is @literal up to @end. */
static double
key_cost (const KeyChoice *choice, const char *literal, gsize end)
{
  double sharing = *counter_of (choice, literal, end, TAIL);
  double halves = (double)*counter_of (choice, literal, end, HALF_TAIL)
                  * *counter_of (choice, literal, MAX (end - HALF_TAIL, MIN_KEY), HALF_TAIL);
  double shortness = (double)(1u << (TELLING_LENGTH - MIN (end, TELLING_LENGTH)));
  return sharing * sqrt (halves * shortness);
}

/* Adds the best key of @literal to @keys, and returns its cost. */
static double
add_key (const KeyChoice *choice, const char *literal, GStrvBuilder *keys)
{
  gsize best = 0;
  double least = INFINITY;
  for (gsize end = strlen (literal); end >= MIN_KEY; end--)
    {
      double cost = key_cost (choice, literal, end);
      best = cost < least ? end : best;
      least = fmin (least, cost);
    }
  g_autofree char *key = g_ascii_strdown (literal + best - MIN (best, MAX_KEY), (gssize)MIN (best, MAX_KEY));
  g_strv_builder_add (keys, key);
  return least;
}

GStrv
key_choice_pick (const KeyChoice *choice, const Pattern *pattern)
{
  GPtrArray *clauses = pattern_literals (pattern);
  GStrv best = NULL;
  double least = INFINITY;
  for (guint i = 0; i < clauses->len; i++)
    {
      g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();
      double cost = 0;
      for (char **literal = clauses->pdata[i]; *literal != NULL; literal++)
        cost += add_key (choice, *literal, keys);
      if (cost < least)
        {
          least = cost;
          g_strfreev (best);
          best = g_strv_builder_end (keys);
        }
    }
  return best;
}
