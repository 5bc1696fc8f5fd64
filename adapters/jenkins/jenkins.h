/* Jenkins as a CI source. A job's name is its folders and its own name, joined by slashes. Each
 * configuration of a matrix job is a job too, such as build/os=linux. */
#pragma once

#include "bot/ports/ci_source.h"

CiSource *jenkins_open (const Config *config, const CiConfig *ci, GError **error);
