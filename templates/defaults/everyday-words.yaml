# Words that say next to nothing when a failure and a change share them. Endings and letter case do not matter.
# English
- about after again all also an and any are as at be because been before being between but by can cannot
- could did do does don during each for from had has have if in instead into is it its may more most must
- no non not now of off on once one only or other our out over per should so some still such than that the
- their them then there these they this those to too two under until up was we were what when where whether
- which while who will with within without would yet you
- above below does doesn down first given got just last like many need other same see try want
# Titles
- add allow bug bump change chore doc drop enable ensure feat fix improve issue jira make merge move new
- refactor remove revert support update use
# Code
- api app arg bin bool byte cmd code com config const context ctx data default dir else err errorf false
- file fmt func function get github go http https id import int internal io json key kind len lib line list
- main map metadata msg name nil null object org package path pkg ref return set spec src string struct tmp
- true type url usr util v1 value var vendor version yaml
# Logs and tests
- artifact assert case check ci command complete condition create debug e2e end error execute exit expect
- fail failure fatal found info job junit level log message occurred ok output pass process reason release
- result run second sig skip start state status step success successful successfully suite test time
- timeout unable unexpected utc wait warn warning work
# Said by everything that runs on a cluster
- cluster container controller image k8s namespace ns openshift operator pod reconcile resource resync sync
# Said by the test harness in every run
- apigroup conformance entrypoint feature gate invariant multi ocp parallel phase prow quay serial stage wrapped
