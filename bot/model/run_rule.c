#include "bot/model/run_rule.h"

Count
run_result_count (RunResult result)
{
  return (Count){ .runs = result != RUN_ABORTED, .matched = result == RUN_FAILURE || result == RUN_ERROR };
}

gboolean
run_is_counted (const Run *run)
{
  return run_result_count (run->result).runs > 0
         && (run->kind == RUN_PERIODIC || run->kind == RUN_POSTSUBMIT);
}

gboolean
run_has_failed (const Run *run)
{
  return run_result_count (run->result).matched > 0;
}

gboolean
run_is_blind (const Run *run, int usual_tests)
{
  gboolean lacks_report = run->tests == 0 || run->partial || run->result == RUN_ERROR;
  return run_has_failed (run) && (lacks_report || 2 * run->tests < usual_tests);
}

gboolean
run_passes_despite (Count passes, double share)
{
  return passes.matched > 1 && passes.matched >= share * passes.runs;
}
