# Left off both ends of a repository's or image's name before it is looked for in a failure.
[cluster, openshift, operator, controller]
