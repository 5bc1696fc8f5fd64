# regbot's configuration. Every section is optional, and paths are relative to this file.
# After editing, run `regbot doctor`. docs/configuration.md lists every key.

state_dir: state

# dry-run writes nothing; `regbot actions` shows what it would. live writes to Bugzilla.
mode: dry-run

# How long runs are kept.
retention: 90d

# Where CI results come from. Any other CI can hand over a folder: regbot ingest results/ --job nightly
ci:
#  - name: prow
#    type: prow
#    url: gs://my-results-bucket      # or a folder of the same layout
#    jobs: ["periodic-*-nightly-*"]
#  - name: jenkins
#    type: jenkins
#    url: https://jenkins.example.com
#    user: regbot
#    token_file: jenkins.token

# With no url, regbot works on the bugs from `regbot bugs import FILE` and sends nothing.
bugzilla:
#  url: https://bugzilla.example.com
#  user: regbot@example.com           # the bot's own account
#  api_key_file: bugzilla.key
#  auth: query                        # query for stock 5.x, bearer for Red Hat's, header for Mozilla's
#  products: [My Product]

# Release payloads. Without them, the commit that a run tested is its payload.
payloads:
#  - {name: nightly, url: payloads}   # a folder of `oc adm release info -o json` files

# Repositories, for naming suspects and following fixes.
git:
#  - {prefix: "https://git.example.com/", mirror: git/}

# Who owns what, for reassigning and filing bugs.
components:
#  - {name: Networking, repos: [myorg/network], namespaces: [my-network], operators: [network]}
