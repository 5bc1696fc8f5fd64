/* Test reports in XML (JUnit, TRX, NUnit and xUnit.net), streamed, as real producers write them. */
#pragma once

#include "bot/model/test_case.h"

#define REPORT_MAX_TEXT ((gsize)64 << 10) /* of one failure; the middle of more is cut */
#define REPORT_MAX_DEPTH 256
#define REPORT_MAX_FAULTS 1000

typedef struct
{
  gint64 cases; /* testcase elements, before flakes are merged */
  gint64 failed;
  gint64 skipped;
  gboolean is_report;       /* it has a suite or a case */
  gboolean is_refused;      /* it could not be read to its end, or its format is not read */
  gboolean is_document;     /* it is XML with any element, or JSON */
  gboolean is_companion;    /* what build tools leave beside their reports, such as coverage */
  gboolean counts_failures; /* it says that tests failed, and shows none */
  char *damage;             /* the first fault that may have lost a case, or NULL; the caller frees it */
} ReportTotals;

static inline void
report_totals_count (ReportTotals *totals, const TestCase *test)
{
  totals->cases++;
  totals->failed += test->outcome == CASE_FAILED;
  totals->skipped += test->outcome == CASE_SKIPPED;
}

typedef struct ReportParser ReportParser;

/* @func is called for each case, and for an error that belongs to a whole suite. */
ReportParser *report_parser_new (TestCaseFunc func, gpointer data);

/* Takes UTF-8 in pieces of any size. Bad bytes are replaced. FALSE means that it has given up. */
gboolean report_parser_feed (ReportParser *parser, const char *bytes, gsize length);

/* Frees @parser. */
ReportTotals report_parser_finish (ReportParser *parser);
