#include "bot/read/flakes.h"

FlakeChance
flake_chance (const Attempts *attempts)
{
  if (attempts->passes == 0)
    return FLAKE_NO;
  if (!attempts->has_failed || attempts->in_any_order)
    return FLAKE_YES;

  /* Trying again stops at the first pass. */
  if (attempts->passes > 1)
    return FLAKE_DOUBTFUL;
  if (attempts->is_scattered)
    return attempts->passed_in_retry ? FLAKE_LIKELY : FLAKE_DOUBTFUL;
  if (!attempts->has_class || attempts->is_go)
    return FLAKE_YES;
  return attempts->ends_in_pass ? FLAKE_LIKELY : FLAKE_DOUBTFUL;
}
