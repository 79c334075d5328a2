---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: rolloutcalendars.infrastructuremanager.kyma-project.io
spec:
  group: infrastructuremanager.kyma-project.io
  names:
    kind: RolloutCalendar
    listKind: RolloutCalendarList
    plural: rolloutcalendars
    singular: rolloutcalendar
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.timeZone
      name: Time zone
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: RolloutCalendar says when rollouts may start updates on some
          Runtimes. An update needs the consent of each calendar that selects its
          Runtime.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: RolloutCalendarSpec is about all Runtimes, unless it selects
              some.
            properties:
              exclude:
                description: Exclude takes out the Runtimes which match any of its
                  lists.
                minProperties: 1
                properties:
                  names:
                    description: Names are those of Runtimes or of their Shoots, or
                      runtime IDs.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 20000
                    minItems: 1
                    type: array
                  providers:
                    description: Providers are such as aws.
                    items:
                      description: ProviderType names a cloud.
                      enum:
                      - aws
                      - azure
                      - gcp
                      - openstack
                      - alicloud
                      - gdch
                      type: string
                    maxItems: 20
                    minItems: 1
                    type: array
                  regions:
                    description: Regions are those of the workers.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 1000
                    minItems: 1
                    type: array
                  seeds:
                    description: Seeds host the control planes.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 1000
                    minItems: 1
                    type: array
                  versions:
                    description: Versions are running ones of Kubernetes, of a pool
                      or of an image, or their beginnings, such as "1.34".
                    items:
                      maxLength: 64
                      minLength: 1
                      type: string
                    maxItems: 100
                    minItems: 1
                    type: array
                type: object
              freezes:
                description: Freezes are times in which no update starts.
                items:
                  description: A Freeze is a span of time in which no update starts.
                  properties:
                    end:
                      description: End is written like the start. A day without a
                        time is the last one of the freeze.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be a day such as 2030-12-20, or a day with a
                          time such as 2030-12-20T18:00
                        rule: 'self.matches(''^[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2})?$'')
                          && timestamp(size(self) == 10 ? self + ''T00:00:00Z'' :
                          self + '':00Z'').getFullYear() > 0'
                    reason:
                      description: Reason is shown to whoever waits.
                      maxLength: 200
                      type: string
                    start:
                      description: Start is a day, such as 2030-12-20, or a day with
                        a time, such as 2030-12-20T18:00.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                      - message: must be a day such as 2030-12-20, or a day with a
                          time such as 2030-12-20T18:00
                        rule: 'self.matches(''^[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2})?$'')
                          && timestamp(size(self) == 10 ? self + ''T00:00:00Z'' :
                          self + '':00Z'').getFullYear() > 0'
                  required:
                  - end
                  - start
                  type: object
                  x-kubernetes-validations:
                  - message: end must be after start
                    rule: '(size(self.end) == 10 ? self.end + ''T24:00'' : self.end)
                      > (size(self.start) == 10 ? self.start + ''T00:00'' : self.start)'
                maxItems: 200
                type: array
              hours:
                description: Hours are those in which updates may start. Without any,
                  they may at all times outside the freezes.
                items:
                  description: CalendarHours come again each week.
                  properties:
                    days:
                      description: Days are those on which the hours begin.
                      items:
                        description: Weekday is a day of the week.
                        enum:
                        - Monday
                        - Tuesday
                        - Wednesday
                        - Thursday
                        - Friday
                        - Saturday
                        - Sunday
                        type: string
                      maxItems: 7
                      minItems: 1
                      type: array
                    end:
                      description: End is a time of day, or "24:00".
                      maxLength: 8
                      type: string
                      x-kubernetes-validations:
                      - message: must be a time of day such as 16:00
                        rule: self.matches('^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                    overnight:
                      description: Overnight says that the end is on the next day.
                        It tells such hours from a start and an end that were mixed
                        up.
                      type: boolean
                    start:
                      description: Start is a time of day, such as "08:00".
                      maxLength: 8
                      type: string
                      x-kubernetes-validations:
                      - message: must be a time of day such as 08:00
                        rule: self.matches('^([01][0-9]|2[0-3]):[0-5][0-9]$')
                  required:
                  - days
                  type: object
                  x-kubernetes-validations:
                  - message: set both start and end, or neither for whole days
                    rule: has(self.start) == has(self.end)
                  - message: start and end must differ; leave both out for whole days
                    rule: '!has(self.start) || !has(self.end) || self.start != self.end'
                  - message: 'end is before start only for hours that go past midnight,
                      and those need overnight: true'
                    rule: '!has(self.start) || !has(self.end) || (self.end < self.start)
                      == (has(self.overnight) && self.overnight)'
                maxItems: 50
                minItems: 1
                type: array
              include:
                description: Include narrows that to the Runtimes which match each
                  of its lists.
                minProperties: 1
                properties:
                  names:
                    description: Names are those of Runtimes or of their Shoots, or
                      runtime IDs.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 20000
                    minItems: 1
                    type: array
                  providers:
                    description: Providers are such as aws.
                    items:
                      description: ProviderType names a cloud.
                      enum:
                      - aws
                      - azure
                      - gcp
                      - openstack
                      - alicloud
                      - gdch
                      type: string
                    maxItems: 20
                    minItems: 1
                    type: array
                  regions:
                    description: Regions are those of the workers.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 1000
                    minItems: 1
                    type: array
                  seeds:
                    description: Seeds host the control planes.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 1000
                    minItems: 1
                    type: array
                  versions:
                    description: Versions are running ones of Kubernetes, of a pool
                      or of an image, or their beginnings, such as "1.34".
                    items:
                      maxLength: 64
                      minLength: 1
                      type: string
                    maxItems: 100
                    minItems: 1
                    type: array
                type: object
              selector:
                description: Selector picks Runtimes by their labels.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              timeZone:
                description: TimeZone is that of the hours and the freezes, such as
                  Europe/Berlin or UTC.
                maxLength: 64
                type: string
                x-kubernetes-validations:
                - message: must be the name of a time zone, such as Europe/Berlin
                    or UTC
                  rule: self.matches('^[A-Z][A-Za-z0-9_/+-]*$') && self != 'Local'
                    && timestamp('2030-01-01T00:00:00Z').getHours(self) >= 0
            required:
            - timeZone
            type: object
            x-kubernetes-validations:
            - message: set hours, freezes or both
              rule: has(self.hours) || has(self.freezes)
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
