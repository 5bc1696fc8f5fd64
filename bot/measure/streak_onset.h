/* A test that always passed and then fails every time needs no statistics: it broke between the last green
 * and the first red step. */
#pragma once

#include "bot/measure/onset.h"

/* The latest streak in @series, if all its matches but one stray lie in streaks: steps in which every run
 * matched, after steps in which none did. Otherwise an episode whose onset is not found. */
Episode streak_find (const Count *series, int length);
