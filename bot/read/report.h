/* Reads one test report, in whichever format it is. */
#pragma once

#include "bot/ports/reports.h"
#include "bot/read/file_reader.h"

#define NOT_JUNIT "unreadable as JUnit XML: it holds no <testsuite> or <testcase>"

/* A report that is not XML is held in memory. */
#define REPORT_MAX_WHOLE ((gsize)64 << 20)

/* Whether a file of this @name, whose text begins with @start, is a test report. */
FileContent report_recognise (const char *name, const char *start);

/* A file that ends in a read error keeps the cases before it, and has that error as its damage. A report in a
 * format that is known but not read has no cases, and what to do as its damage. */
ReportTotals report_read (FileReader *reader, const char *name, TestCaseFunc func, gpointer data);
