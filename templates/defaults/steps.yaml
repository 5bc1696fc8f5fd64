# The default of logs.steps: the cases that ci-operator writes for its own steps.
- Run multi-stage test *
- Run template *
