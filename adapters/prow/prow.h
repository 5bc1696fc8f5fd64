/* Prow's results as a CI source. */
#pragma once

#include "bot/ports/ci_source.h"

CiSource *prow_open (const Config *config, const CiConfig *ci, GError **error);
