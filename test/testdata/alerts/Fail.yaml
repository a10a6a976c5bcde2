rule_files: [rules.json]
tests:
- name: denials, and then a failed call
  interval: 1m
  input_series:
  - {series: 'up{job="jobgate", namespace="platform"}', values: 1x40}
  - {series: 'apiserver_admission_webhook_rejection_count{name="validate.jobgate.dev", error_type="no_error"}', values: 0+1x40}
  - {series: 'apiserver_admission_webhook_rejection_count{name="validate.jobgate.dev", error_type="calling_webhook_error"}', values: _x20 1x20}
  promql_expr_test:
  - expr: &firing count by (alertname, severity) (ALERTS{alertstate="firing"})
    eval_time: 15m
    exp_samples: []
  - expr: *firing
    eval_time: 22m
    exp_samples:
    - {labels: '{alertname="JobgateFailingClosed", severity="critical"}', value: 1}
