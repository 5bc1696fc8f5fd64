# How OpenShift's tests report an operator's state. The group is the operator.
- {state: degraded, pattern: 'cluster operator ([\w-]+) is (?:degraded|reporting a failure)'}
- {state: degraded, pattern: 'clusteroperator/([\w-]+) condition/Degraded (?:reason/\S+ )?status/True'}
- {state: unavailable, pattern: 'cluster operator ([\w-]+) is not available'}
- {state: unavailable, pattern: 'clusteroperator/([\w-]+) condition/Available (?:reason/\S+ )?status/False'}
- {state: still updating, pattern: 'cluster operator ([\w-]+) (?:is still updating|has not yet (?:reported success|successfully rolled out))'}
