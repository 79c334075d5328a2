# Updates start from Monday to Thursday, at any hour, and not at the end of the year.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: RolloutCalendar
metadata:
  name: working-days
  namespace: kcp-system
spec:
  timeZone: Europe/Berlin
  selector:
    matchExpressions:
      - {key: kyma-project.io/broker-plan-name, operator: NotIn, values: [trial]}
  hours:
    - days: [Monday, Tuesday, Wednesday, Thursday]
  freezes:
    - {start: "2030-12-20", end: "2031-01-06", reason: the end of the year}
