/* What the elements of TRX, NUnit and xUnit.net reports mean. The functions are like those of elements.h. */
#pragma once

#include "bot/ports/reports.h"

typedef struct Dotnet Dotnet;

/* NULL unless @root is the outermost element of such a report. */
Dotnet *dotnet_new (const char *root, TestCaseFunc func, gpointer data, ReportTotals *totals);
void dotnet_free (Dotnet *dotnet);

void dotnet_open (Dotnet *dotnet, const char *name, const char **attributes);
void dotnet_close (Dotnet *dotnet, const char *name);
void dotnet_text (Dotnet *dotnet, const char *text, gsize length);

/* Ends a case that is still open. FALSE if the report admits a failure that none of its cases shows. */
gboolean dotnet_finish (Dotnet *dotnet);
