# How a tag in a test's name begins that names the test's component, as in [bz-DNS].
['[bz-', '[Jira:']
