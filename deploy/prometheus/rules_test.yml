# Run with: promtool test rules rules_test.yml
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: each check warns, then alerts, then clears, once for two processes
    interval: 1m
    input_series:
      - { series: 'tacit_role_info{role="worker"}', values: '1x60' }
      - { series: 'tacit_role_info{role="scheduler"}', values: '1x60' }
      - { series: 'tacit_health_status{check="batch_retryable_share_24h",instance="a"}', values: '0 1 2 0' }
      - { series: 'tacit_health_status{check="proposal_rejected_share_24h",instance="a"}', values: '0 1 2 0' }
      - { series: 'tacit_health_status{check="observer_turn_p90_s_24h",instance="a"}', values: '0 1 2 0' }
      - { series: 'tacit_health_status{check="held_sessions",instance="a"}', values: '0 1 2 0' }
      - { series: 'tacit_health_status{check="unresolved_intent_age_h",instance="a"}', values: '0 1 2 0' }
      - { series: 'tacit_health_status{check="pending_reviews",instance="a"}', values: '0 1 2 0' }
      - { series: 'tacit_health_status{check="held_sessions",instance="b"}', values: '0 1 2 0' }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 0m
        exp_samples: []
      - expr: ALERTS{alertstate="firing"}
        eval_time: 1m
        exp_samples:
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitBatchesRetryWarn",check="batch_retryable_share_24h",severity="warning"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitProposalsRejectedWarn",check="proposal_rejected_share_24h",severity="warning"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitObserverSlowWarn",check="observer_turn_p90_s_24h",severity="warning"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitSessionsHeldWarn",check="held_sessions",severity="warning"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitIntentUnresolvedWarn",check="unresolved_intent_age_h",severity="warning"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitReviewsPendingWarn",check="pending_reviews",severity="warning"}' }
      - expr: ALERTS{alertstate="firing"}
        eval_time: 2m
        exp_samples:
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitBatchesRetryAlert",check="batch_retryable_share_24h",severity="critical"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitProposalsRejectedAlert",check="proposal_rejected_share_24h",severity="critical"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitObserverSlowAlert",check="observer_turn_p90_s_24h",severity="critical"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitSessionsHeldAlert",check="held_sessions",severity="critical"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitIntentUnresolvedAlert",check="unresolved_intent_age_h",severity="critical"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitReviewsPendingAlert",check="pending_reviews",severity="critical"}' }
      - expr: ALERTS{alertstate="firing"}
        eval_time: 3m
        exp_samples: []

  - name: a role is missed when its last process has gone for two minutes
    interval: 1m
    input_series:
      - { series: 'tacit_role_info{role="worker",instance="a"}', values: '1 stale' }
      - { series: 'tacit_role_info{role="worker",instance="b"}', values: '1x4 stale' }
      - { series: 'tacit_role_info{role="scheduler"}', values: '1x9 stale' }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 6m
        exp_samples: []
      - expr: ALERTS{alertstate="firing"}
        eval_time: 7m
        exp_samples:
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitNoWorker",role="worker",severity="critical"}' }
      - expr: ALERTS{alertstate="firing"}
        eval_time: 12m
        exp_samples:
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitNoWorker",role="worker",severity="critical"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitNoScheduler",role="scheduler",severity="critical"}' }

  - name: an old queue is stuck only if no worker finishes its jobs
    interval: 1m
    input_series:
      - { series: 'tacit_role_info{role="worker"}', values: '1x60' }
      - { series: 'tacit_role_info{role="scheduler"}', values: '1x60' }
      - { series: 'tacit_queue_age_seconds{queue="live",instance="a"}', values: '0+60x20' }
      - { series: 'tacit_queue_age_seconds{queue="live",instance="b"}', values: '0+60x20' }
      - { series: 'tacit_task_duration_seconds_count{queue="live",instance="a"}', values: '7x20' }
      - { series: 'tacit_queue_age_seconds{queue="history",instance="a"}', values: '0+60x20' }
      - { series: 'tacit_task_duration_seconds_count{queue="history",instance="a"}', values: '0x20' }
      - { series: 'tacit_task_duration_seconds_count{queue="history",instance="b"}', values: '0+1x20' }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 10m
        exp_samples: []
      - expr: ALERTS{alertstate="firing"}
        eval_time: 13m
        exp_samples:
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitQueueStuck",queue="live",severity="critical"}' }

  - name: a process that has lost the ledger or Redis is named
    interval: 1m
    input_series:
      - { series: 'tacit_role_info{role="worker"}', values: '1x60' }
      - { series: 'tacit_role_info{role="scheduler"}', values: '1x60' }
      - { series: 'tacit_ledger_up{instance="a"}', values: '1 0x9' }
      - { series: 'tacit_queue_up{instance="a"}', values: '1 0 1x9' }
      - { series: 'tacit_queue_up{instance="b"}', values: '1 0x9' }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 2m
        exp_samples: []
      - expr: ALERTS{alertstate="firing"}
        eval_time: 4m
        exp_samples:
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitLedgerDown",instance="a",severity="critical"}' }
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitRedisDown",instance="b",severity="critical"}' }

  - name: a refused key needs someone, and tomorrow's budget does not
    interval: 1m
    input_series:
      - { series: 'tacit_role_info{role="worker"}', values: '1x60' }
      - { series: 'tacit_role_info{role="scheduler"}', values: '1x60' }
      - { series: 'tacit_unsettled_jobs{reason="bad_key",needs_user="true"}', values: '2x40' }
      - { series: 'tacit_unsettled_jobs{reason="no_model",needs_user="true"}', values: '0x40' }
      - { series: 'tacit_unsettled_jobs{reason="budget_spent",needs_user="false"}', values: '9x40' }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 29m
        exp_samples: []
      - expr: ALERTS{alertstate="firing"}
        eval_time: 31m
        exp_samples:
          - { value: 1, labels: 'ALERTS{alertstate="firing",alertname="TacitWorkNeedsYou",reason="bad_key",severity="warning"}' }
