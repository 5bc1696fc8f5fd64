/* People's rules. Their hits are in bot/ports/store_links.h. */
#pragma once

#include "bot/model/rule.h"
#include "bot/ports/store.h"

/* An array of Rule by id. */
GPtrArray *store_rules_list (Store *store, GError **error);

/* ERROR_NOT_FOUND when there is none. */
Rule *store_rule_get (Store *store, RuleId id, GError **error);

/* Sets the id of @rule. One with the same terms as a stored rule is refused. */
gboolean store_rule_add (Store *store, Rule *rule, GError **error);
gboolean store_rule_remove (Store *store, RuleId id, GError **error);

/* Another process may remove a rule while it is being applied. */
gboolean store_rule_exists (Store *store, RuleId id, gboolean *out_exists, GError **error);

/* Saves the rule's runaways and applied_through. Neither ever goes down. */
gboolean store_rule_save_progress (Store *store, const Rule *rule, GError **error);

/* How many stored runs that finished by @until the rule has hit. */
gboolean store_rule_count_hits (Store *store, RuleId id, gint64 until, gint64 *out_count, GError **error);
