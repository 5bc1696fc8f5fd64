# Alerting rules for regbot's /metrics. They expect the scrape job to be named regbot.
groups:
  - name: regbot
    rules:
      - alert: RegbotDown
        expr: up{job="regbot"} == 0 or absent(up{job="regbot"})
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: regbot does not answer
          description: No failure is being triaged. Read the service's log.
      - alert: RegbotDatabaseUnreadable
        expr: regbot_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: regbot cannot read its database
          description: Check the disk, and run `regbot doctor`.
      - alert: RegbotSourceStale
        expr: regbot_source_stale == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: regbot's {{ $labels.kind }} source {{ $labels.name }} is stale
          description: Rates and verdicts leave out what happened since. `regbot status` shows the last error.
      - alert: RegbotTaskFailing
        expr: >-
          increase(regbot_task_failures_total[2h]) >= 3
          and increase(regbot_task_failures_total[2h]) == increase(regbot_task_passes_total[2h])
        labels: {severity: warning}
        annotations:
          summary: Every pass of regbot's task {{ $labels.task }} has failed for two hours
          description: The service's log has the cause.
      - alert: RegbotFloodAlarm
        expr: regbot_outbox_flood_alarm == 1
        labels: {severity: warning}
        annotations:
          summary: regbot wanted to write far more than usual, and has stopped
          description: Review what it holds with `regbot actions`.
      - alert: RegbotOutboxStuck
        expr: >-
          sum without (state) (regbot_outbox_actions{state=~"planned|approved|sending"}) > 0
          and regbot_live == 1 and regbot_outbox_paused == 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: regbot has had actions due for two hours
          description: Run `regbot doctor` to try the tracker's login.
      - alert: RegbotPaused
        expr: regbot_outbox_paused == 1
        for: 1d
        labels: {severity: info}
        annotations:
          summary: regbot's writes have been paused for a day
          description: "`regbot resume` starts them again."
      - alert: RegbotReloadFailed
        expr: regbot_config_last_reload_successful == 0
        labels: {severity: warning}
        annotations:
          summary: regbot refused its new configuration
          description: It runs on the old one, and would not start again. The log names the line to fix.
