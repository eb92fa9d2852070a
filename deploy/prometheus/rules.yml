# Every process reports the same ledger figures, so the rules take their max and fire once.
# The thresholds of the health checks are Tacit's own settings, under [health] in config.toml.
groups:
  - name: tacit-health
    rules:
      - alert: TacitBatchesRetryWarn
        expr: max by (check) (tacit_health_status{check="batch_retryable_share_24h"}) == 1
        labels: { severity: warning }
        annotations:
          summary: Batches keep failing
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#batch_retryable_share_24h
      - alert: TacitBatchesRetryAlert
        expr: max by (check) (tacit_health_status{check="batch_retryable_share_24h"}) == 2
        labels: { severity: critical }
        annotations:
          summary: Batches keep failing
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#batch_retryable_share_24h
      - alert: TacitProposalsRejectedWarn
        expr: max by (check) (tacit_health_status{check="proposal_rejected_share_24h"}) == 1
        labels: { severity: warning }
        annotations:
          summary: The model's proposals break the card rules
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#proposal_rejected_share_24h
      - alert: TacitProposalsRejectedAlert
        expr: max by (check) (tacit_health_status{check="proposal_rejected_share_24h"}) == 2
        labels: { severity: critical }
        annotations:
          summary: The model's proposals break the card rules
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#proposal_rejected_share_24h
      - alert: TacitObserverSlowWarn
        expr: max by (check) (tacit_health_status{check="observer_turn_p90_s_24h"}) == 1
        labels: { severity: warning }
        annotations:
          summary: The observer's turns are slow
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#observer_turn_p90_s_24h
      - alert: TacitObserverSlowAlert
        expr: max by (check) (tacit_health_status{check="observer_turn_p90_s_24h"}) == 2
        labels: { severity: critical }
        annotations:
          summary: The observer's turns are slow
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#observer_turn_p90_s_24h
      - alert: TacitSessionsHeldWarn
        expr: max by (check) (tacit_health_status{check="held_sessions"}) == 1
        labels: { severity: warning }
        annotations:
          summary: Conversations have been held for over an hour
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#held_sessions
      - alert: TacitSessionsHeldAlert
        expr: max by (check) (tacit_health_status{check="held_sessions"}) == 2
        labels: { severity: critical }
        annotations:
          summary: Conversations have been held for over an hour
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#held_sessions
      - alert: TacitIntentUnresolvedWarn
        expr: max by (check) (tacit_health_status{check="unresolved_intent_age_h"}) == 1
        labels: { severity: warning }
        annotations:
          summary: A request to remember has no card yet
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#unresolved_intent_age_h
      - alert: TacitIntentUnresolvedAlert
        expr: max by (check) (tacit_health_status{check="unresolved_intent_age_h"}) == 2
        labels: { severity: critical }
        annotations:
          summary: A request to remember has no card yet
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#unresolved_intent_age_h
      - alert: TacitReviewsPendingWarn
        expr: max by (check) (tacit_health_status{check="pending_reviews"}) == 1
        labels: { severity: warning }
        annotations:
          summary: Suggestions are piling up in review
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#pending_reviews
      - alert: TacitReviewsPendingAlert
        expr: max by (check) (tacit_health_status{check="pending_reviews"}) == 2
        labels: { severity: critical }
        annotations:
          summary: Suggestions are piling up in review
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#pending_reviews

  - name: tacit-processes
    rules:
      - alert: TacitNoWorker
        expr: absent(tacit_role_info{role="worker"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker is running
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#no-worker
      - alert: TacitNoScheduler
        expr: absent(tacit_role_info{role="scheduler"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No scheduler is running
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#no-scheduler
      # A long queue that moves, as when old history is read, is not stuck.
      - alert: TacitQueueStuck
        expr: |
          max by (queue) (tacit_queue_age_seconds) > 600
            unless sum by (queue) (increase(tacit_task_duration_seconds_count[10m])) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Due work in the {{ $labels.queue }} queue has not moved for 10 minutes
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#stuck-queue
      - alert: TacitLedgerDown
        expr: tacit_ledger_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot read the ledger"
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#ledger-or-redis-down
      - alert: TacitRedisDown
        expr: tacit_queue_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis"
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#ledger-or-redis-down
      - alert: TacitWorkNeedsYou
        expr: max by (reason) (tacit_unsettled_jobs{needs_user="true"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "Work waits until someone acts: {{ $labels.reason }}"
          runbook_url: https://github.com/tacit-memory/tacit/blob/main/docs/operations.md#work-needs-you
