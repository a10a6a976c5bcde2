apiVersion: v2
name: jobgate
description: An admission webhook that repairs and checks Jobs, CronJobs and JobSets
type: application
version: 0.2.1
appVersion: dev
# matchConditions, which keep jobgate out of the controllers' way, are stable from 1.30.
kubeVersion: ">=1.30.0-0"
