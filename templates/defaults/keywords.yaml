# The keywords that OpenShift gives a bug at each stage of being judged as an upgrade blocker.
upgrades: Upgrades
blocker: UpgradeBlocker
requested: ImpactStatementRequested
proposed: ImpactStatementProposed
blocked: UpdateRecommendationsBlocked
