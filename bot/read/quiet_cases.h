#pragma once

#include "bot/model/test_case.h"
#include "bot/model/test_results.h"

/* Notes a @test that passed or was skipped. Past a limit it only marks @quiet as cut. */
void quiet_cases_add (QuietCases *quiet, const TestCase *test, guint64 key);
