# OpenShift's tools write a flake as a failure and a pass, in any order and any report. Their cases are those of
# these suites, and those without a class that have such a name or are in such a report.
suites: [openshift-tests*]
names: ['[[]*']
reports: [artifacts/*]
