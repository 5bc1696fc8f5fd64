# The default of logs.aggregates: jobs that summarise other runs.
- aggregated-*
- aggregator-*
