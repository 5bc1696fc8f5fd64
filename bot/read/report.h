/* Reads one JUnit file. */
#pragma once

#include "bot/ports/reports.h"
#include "bot/read/file_reader.h"

#define NOT_JUNIT "unreadable as JUnit XML: it holds no <testsuite> or <testcase>"

/* A file that ends in a read error keeps the cases before it, and has that error as its damage. */
ReportTotals report_read (FileReader *reader, TestCaseFunc func, gpointer data);
