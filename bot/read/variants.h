/* Applies the `variants` rules to runs. Threads may share one VariantRules. */
#pragma once

#include "bot/model/run.h"

typedef struct VariantRules VariantRules;

/* @rules is the checked section of a Config, and must outlast the result. */
VariantRules *variant_rules_new (GPtrArray *rules);
void variant_rules_free (VariantRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (VariantRules, variant_rules_free)

/* Adds the variants that @run does not have yet, from its job's name and its payloads. */
void variant_rules_apply (const VariantRules *rules, Run *run);
