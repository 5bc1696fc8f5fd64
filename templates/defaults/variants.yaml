# The default of `variants`, for OpenShift's job names. For each variant, the first rule that gives a value wins.
#   match  a regular expression, in any letter case; without one the rule always applies
#   text   what it is matched against; the default is {job}
#   value  may use the match's groups, as \1
# text and value may use {job}, {payload}, {from_payload}, any variant that is set by then, and:
#   {highest}, {lowest}  the newest and oldest N.M in the job's name; a run's own payloads win over the name
#   {step}               the distance between them: micro, minor, major, or multi for more than one release

- {variant: release, value: '{highest}'}

- {variant: upgrade, match: -upgrade-out-of-change, value: micro-downgrade}
- {variant: upgrade, text: '{step} {from_payload}', match: '^(\w+) .', value: '\1'}
- {variant: upgrade, text: '{step} {job}', match: '^micro .*-upgrade.*\d\.\d+-(minor|major)', value: '\1'}
- {variant: upgrade, match: -upgrade, value: '{step}'}
- {variant: upgrade, value: none}

- {variant: from_release, text: '{upgrade}', match: '^(?!none)', value: '{lowest}'}

- {variant: platform, match: -rosa, value: rosa}
- {variant: platform, match: -azure-aro-hcp, value: aro}
- {variant: platform, match: -osd-ccs-gcp, value: osd-gcp}
- {variant: platform, match: '-e2e-external-(aws|vsphere)', value: 'external-\L\1'}
- {variant: platform, match: -oci-assisted, value: external-oci}
- {variant: platform, match: -aws, value: aws}
- {variant: platform, match: -azure|-aks, value: azure}
- {variant: platform, match: '-(alibaba|gcp|gcd|libvirt|metal|nutanix|openstack|ovirt|vsphere)', value: '\L\1'}

# With none in the name, the network is the default of the release that was installed.
- {variant: network, match: -ovn, value: ovn}
- {variant: network, match: '-(sdn|cilium)', value: '\L\1'}
- {variant: network, text: '{lowest} {job}', match: '^(4\.(1[2-9]|[2-9]\d)|[5-9]\.\d+) .*(openshift|-ci-|e2e|ocp)', value: ovn}
- {variant: network, text: '{lowest} {job}', match: '^\d\S* .*(openshift|-ci-|e2e|ocp)', value: sdn}

- {variant: architecture, match: -arm|-multi-a-a, value: arm64}
- {variant: architecture, match: -ppc64le|-multi-p-p, value: ppc64le}
- {variant: architecture, match: -s390x|-multi-z-z, value: s390x}
- {variant: architecture, match: '-heterogeneous|-multi(?!arch|tenant|net|subnets|-vcenter-|-network-)', value: multi}
- {variant: architecture, match: openshift|-ci-|e2e|ocp|^aggregated-, value: amd64}

- {variant: topology, match: -sno-|-single-node, value: single}
- {variant: topology, match: -two-node-arbiter|-tna-, value: two-node-arbiter}
- {variant: topology, match: -two-node-fencing|-tnf-, value: two-node-fencing}
- {variant: topology, match: '-hypershift|[-_]hcp', value: external}
- {variant: topology, match: -compact, value: compact}
- {variant: topology, match: -microshift, value: microshift}
- {variant: topology, match: openshift|-ci-|e2e|ocp|^aggregated-, value: ha}
