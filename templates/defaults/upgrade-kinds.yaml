# Values of the variant `upgrade`. Where a job tries one, those that no job tries are listed as untested.
[micro, minor]
