/* From Bugzilla's JSON to a Bug, for stock, Red Hat's and Mozilla's shapes. Any member may be missing. */
#pragma once

#include "bot/model/bug.h"

/* The members that bugzilla_parse_bug () reads. A server leaves out those that it lacks. */
#define BUGZILLA_BUG_FIELDS                                                                                  \
  "id,summary,product,component,version,target_release,target_milestone,status,resolution,is_open,dupe_of,"  \
  "assigned_to,creator,creation_time,last_change_time,keywords,groups,whiteboard,flags,depends_on,blocks,"   \
  "see_also,url,external_bugs,cf_clone_of,cf_internal_whiteboard"

Bug *bugzilla_parse_bug (json_object *fields);

/* Adds the arrays @comments and @history, and what follows from them. @bot_user may be NULL. */
void bugzilla_parse_details (Bug *bug, json_object *comments, json_object *history, const char *bot_user);
