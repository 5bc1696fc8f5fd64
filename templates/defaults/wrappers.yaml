# The default of logs.wrappers: steps that only run tests. The first glob is for those that hold other steps.
- Run multi-stage test * phase
- Run multi-stage test *-test container test
- Run multi-stage test *-run-e2e container test
- Run multi-stage test *-aggregator container test
- Run template * container test
