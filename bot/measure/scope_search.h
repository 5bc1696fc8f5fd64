/* Finds the variants in which a fault strikes. */
#pragma once

#include "bot/measure/scope.h"

/* The smallest scope that explains the matches in @by_job, which has a Count for each job of @tallies. */
Scope scope_find (const Tallies *tallies, const Count *by_job);
