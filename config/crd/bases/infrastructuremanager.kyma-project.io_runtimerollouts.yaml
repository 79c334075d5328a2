---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: runtimerollouts.infrastructuremanager.kyma-project.io
spec:
  group: infrastructuremanager.kyma-project.io
  names:
    kind: RuntimeRollout
    listKind: RuntimeRolloutList
    plural: runtimerollouts
    singular: runtimerollout
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.stage
      name: Stage
      type: string
    - jsonPath: .status.progress
      name: Done
      type: string
    - jsonPath: .status.failed
      name: Failed
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.waitingUntil
      name: Until
      type: string
    - jsonPath: .spec.emergency
      name: Emergency
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: RuntimeRollout makes one change to many Runtimes, in stages.
          Deleting it stops it, and undoes nothing.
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
            description: RuntimeRolloutSpec says what changes where, and how fast.
              Only paused, aborted, emergency, maxFailures, approvals and recheck
              can be edited.
            properties:
              aborted:
                description: Aborted ends the rollout for good. The updates under
                  way go on, and nothing is undone.
                type: boolean
              approvals:
                description: Approvals names the stages that a person has allowed
                  to begin.
                items:
                  maxLength: 63
                  type: string
                maxItems: 50
                type: array
                x-kubernetes-list-type: set
              change:
                description: Change is what each Runtime gets.
                properties:
                  cloudProfile:
                    description: CloudProfile narrows an upgrade to the Shoots of
                      this CloudProfile. A NamespacedCloudProfile is written as NAMESPACE/NAME.
                    maxLength: 317
                    type: string
                  fields:
                    description: 'Fields limit that update to these fields of the
                      Shoot: paths such as spec.maintenance.timeWindow, or short names
                      such as login.'
                    items:
                      maxLength: 300
                      type: string
                    maxItems: 50
                    minItems: 1
                    type: array
                  fromVersion:
                    description: FromVersion narrows an upgrade to the Shoots and
                      pools that run exactly this version.
                    maxLength: 64
                    type: string
                  imageName:
                    description: ImageName is the image that ImageVersion is for.
                      The default is the configuration's default image.
                    maxLength: 253
                    type: string
                  imageVersion:
                    description: ImageVersion is set in each pool that runs the image
                      in a lower version.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be a version of three numbers, such as 1877.10.0
                      rule: self.matches(r'^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}([-+][0-9A-Za-z.+-]+)?$')
                  kubernetesVersion:
                    description: KubernetesVersion is set in each Runtime whose Shoot
                      is below it. It has three numbers, such as 1.35.2.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be a version of three numbers, such as 1.35.2
                      rule: self.matches(r'^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}([-+][0-9A-Za-z.+-]+)?$')
                  machineTypes:
                    additionalProperties:
                      type: string
                    description: 'MachineTypes gives each pool of a type on the left
                      the type on the right. One * stands for the same text on both
                      sides, as in "m6i.*": "m7i.*".'
                    maxProperties: 100
                    minProperties: 1
                    type: object
                  pendingDifferences:
                    description: PendingDifferences forces an update of each Runtime
                      whose Shoot differs from it or from the configuration.
                    type: boolean
                  poolKubernetesVersion:
                    description: PoolKubernetesVersion is set in each pool that has
                      a lower Kubernetes version of its own.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be a version of three numbers, such as 1.35.2
                      rule: self.matches(r'^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}([-+][0-9A-Za-z.+-]+)?$')
                  undo:
                    description: Undo names a rollout that is over. The images and
                      the machine types that it has changed are put back.
                    maxLength: 63
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - message: is immutable
                  rule: self == oldSelf
                - message: set kubernetesVersion, poolKubernetesVersion, imageVersion,
                    machineTypes or several of them, or else pendingDifferences alone,
                    or undo alone
                  rule: '[has(self.kubernetesVersion) || has(self.poolKubernetesVersion)
                    || has(self.imageVersion) || has(self.machineTypes), has(self.pendingDifferences)
                    && self.pendingDifferences, has(self.undo)].exists_one(set, set)'
                - message: fields needs pendingDifferences
                  rule: '!has(self.fields) || has(self.pendingDifferences) && self.pendingDifferences'
                - message: fromVersion narrows only an upgrade of versions; pick Runtimes
                    by their version with spec.include
                  rule: '!has(self.fromVersion) || !has(self.machineTypes) && !has(self.undo)'
                - message: cloudProfile cannot be combined with undo
                  rule: '!has(self.cloudProfile) || !has(self.undo)'
                - message: imageName needs imageVersion
                  rule: '!has(self.imageName) || has(self.imageVersion)'
                - message: fromVersion and cloudProfile narrow an upgrade, and cannot
                    be combined with pendingDifferences
                  rule: '!(has(self.fromVersion) || has(self.cloudProfile)) || !(has(self.pendingDifferences)
                    && self.pendingDifferences)'
              emergency:
                description: Emergency says why the rollout disregards the RolloutCalendars.
                  Without it, they hold.
                maxLength: 500
                type: string
                x-kubernetes-validations:
                - message: must give a reason
                  rule: self.trim() != ''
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
                x-kubernetes-validations:
                - message: is immutable
                  rule: self == oldSelf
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
                x-kubernetes-validations:
                - message: is immutable
                  rule: self == oldSelf
              maintenanceWindows:
                default: Respect
                description: MaintenanceWindows says whether an update starts only
                  inside its Shoot's maintenance window.
                enum:
                - Respect
                - Ignore
                type: string
                x-kubernetes-validations:
                - message: is immutable
                  rule: self == oldSelf
              maxFailures:
                description: MaxFailures is how many Runtimes may fail. One more halts
                  the rollout.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              paused:
                description: Paused keeps further updates from starting.
                type: boolean
              recheck:
                description: Recheck is a token. With each new one, the failed Runtimes
                  are judged again, and those that have recovered count as done.
                maxLength: 128
                type: string
              selector:
                description: Selector picks among the Runtimes that exist when the
                  rollout is created. An empty one picks all.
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
                x-kubernetes-validations:
                - message: is immutable
                  rule: self == oldSelf
              stages:
                description: Stages run one after the other. A Runtime belongs to
                  the first that selects it and has room.
                items:
                  description: RolloutStage is a part of the fleet that is updated
                    together.
                  properties:
                    approval:
                      description: Approval holds the stage until spec.approvals names
                        it.
                      type: boolean
                    limit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        Limit is how many Runtimes the stage takes, in the order of their names: a number, or a share of
                        all that the rollout selects, rounded up.
                      maxLength: 4
                      maximum: 2147483647
                      minimum: -2147483648
                      x-kubernetes-int-or-string: true
                      x-kubernetes-validations:
                      - message: must be a positive number, or a share from 1% to
                          100%
                        rule: 'type(self) == int ? self > 0 : self.matches(''^(100|[1-9][0-9]?)%$'')'
                    maxConcurrent:
                      description: MaxConcurrent is how many Runtimes are updated
                        at once. The default is 10.
                      format: int32
                      maximum: 2147483647
                      minimum: 1
                      type: integer
                    name:
                      description: Name is for the status and for approvals.
                      maxLength: 63
                      minLength: 1
                      type: string
                    selector:
                      description: Selector narrows the rollout's selector.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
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
                    soak:
                      description: Soak is how long the stage's Runtimes must stay
                        healthy after the last of them is done.
                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                      type: string
                      x-kubernetes-validations:
                      - message: must not be negative
                        rule: '!self.startsWith(''-'')'
                  required:
                  - name
                  type: object
                maxItems: 50
                minItems: 1
                type: array
                x-kubernetes-validations:
                - message: is immutable
                  rule: self == oldSelf
                - message: each stage needs a name of its own
                  rule: self.all(a, self.exists_one(b, a.name == b.name))
              timeout:
                default: 2h
                description: Timeout is how long one Runtime may take to be Ready
                  and healthy again. 0s is without end.
                pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                type: string
                x-kubernetes-validations:
                - message: is immutable
                  rule: duration(self) == duration(oldSelf)
                - message: must not be negative
                  rule: '!self.startsWith(''-'')'
            required:
            - change
            - selector
            - stages
            type: object
            x-kubernetes-validations:
            - message: include and exclude are immutable
              rule: has(self.include) == has(oldSelf.include) && has(self.exclude)
                == has(oldSelf.exclude)
            - message: an aborted rollout stays so; make a new one
              rule: '!has(oldSelf.aborted) || !oldSelf.aborted || has(self.aborted)
                && self.aborted'
            - message: each approval must name a stage
              rule: '!has(self.approvals) || self.approvals.all(name, self.stages.exists(stage,
                stage.name == name))'
          status:
            description: RuntimeRolloutStatus does not grow with the fleet. Each Runtime's
              own progress is in an annotation of that Runtime.
            properties:
              conditions:
                description: Conditions follow kstatus.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              configuration:
                description: Configuration is a digest of what the change depends
                  on in the operator's configuration.
                type: string
              earlierUIDs:
                description: EarlierUIDs are those that the rollout had before it
                  was restored or created again.
                items:
                  description: |-
                    UID is a type that holds unique ID values, including UUIDs.  Because we
                    don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                    intent and helps make sure that UIDs and names do not get conflated.
                  type: string
                type: array
              failed:
                description: Failed is the count that maxFailures bounds.
                type: integer
              failures:
                description: Failures are the first 1,000. The first 20 have a message.
                items:
                  description: RolloutFailure says why a Runtime has failed.
                  properties:
                    message:
                      description: Message names the cause.
                      type: string
                    reason:
                      description: Reason is UpdateFailed, Timeout or Unhealthy.
                      type: string
                    runtime:
                      description: Runtime is its name.
                      type: string
                    stage:
                      description: Stage is the one that it belongs to.
                      type: string
                  required:
                  - reason
                  - runtime
                  - stage
                  type: object
                type: array
              fields:
                description: Fields are those of the Shoots that differed when a rollout
                  of pending differences began.
                items:
                  type: string
                type: array
              lacking:
                description: Lacking counts the selected Runtimes whose Shoots do
                  not have all of the change.
                type: integer
              lastProgressTime:
                description: LastProgressTime is when the phase last changed, or a
                  Runtime began or ended its update.
                format: date-time
                maxItems: 0
                minItems: 1
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              leftOut:
                description: LeftOut says why Runtimes are skipped, or are in no stage.
                items:
                  description: RuntimeGroup counts the Runtimes that have something
                    in common.
                  properties:
                    cause:
                      description: Cause is what they have in common.
                      type: string
                    count:
                      description: Count is how many they are.
                      type: integer
                    examples:
                      description: Examples are the first 5 names.
                      items:
                        type: string
                      type: array
                  required:
                  - cause
                  - count
                  - examples
                  type: object
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation that the status
                  speaks of.
                format: int64
                type: integer
              phase:
                description: Phase sums the rollout up. The condition Ready has the
                  reason and the message.
                enum:
                - Progressing
                - Waiting
                - Paused
                - Halted
                - Completed
                - Aborted
                type: string
              problems:
                description: Problems are the first 20 things that the check objects
                  to.
                items:
                  description: RuntimeGroup counts the Runtimes that have something
                    in common.
                  properties:
                    cause:
                      description: Cause is what they have in common.
                      type: string
                    count:
                      description: Count is how many they are.
                      type: integer
                    examples:
                      description: Examples are the first 5 names.
                      items:
                        type: string
                      type: array
                  required:
                  - cause
                  - count
                  - examples
                  type: object
                type: array
              progress:
                description: Progress is how many Runtimes are done, of those that
                  are not skipped.
                type: string
              recheck:
                description: Recheck echoes spec.recheck once the failures have been
                  judged again.
                type: string
              skippedOnRequest:
                description: SkippedOnRequest counts the Runtimes that a person has
                  taken out of the rollout.
                type: integer
              stage:
                description: Stage is the first that has not ended.
                type: string
              stages:
                description: Stages are in the order of the spec.
                items:
                  description: RolloutStageStatus counts a stage's Runtimes.
                  properties:
                    blockedSince:
                      description: BlockedSince is set while the stage has only Runtimes
                        left on which no update can start. After the timeout, it leaves
                        them out.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    done:
                      description: Done counts those that are.
                      type: integer
                    endTime:
                      description: EndTime is when the stage ended.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    failed:
                      description: Failed counts those that have failed, also if they
                        have recovered since, until they are judged again.
                      type: integer
                    gardenAnswersSince:
                      description: GardenAnswersSince is when the garden was first
                        seen to answer after the soak, with no error since.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    lastRuntime:
                      description: LastRuntime is the one that filled the stage. None
                        with a later name moves up when a place is freed.
                      type: string
                    limit:
                      description: Limit is the spec's limit as a number. A stage
                        with only a selector gets one when it opens.
                      type: integer
                    name:
                      description: Name is the stage's.
                      type: string
                    proven:
                      description: Proven says that the stage ended with a Runtime
                        that it had updated and that was healthy. Otherwise the next
                        needs an approval.
                      type: boolean
                    skipped:
                      description: Skipped counts those that need no update, or cannot
                        get one.
                      type: integer
                    soakCheckTime:
                      description: SoakCheckTime is when the Shoots' health was first
                        judged after the soak.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    soakEndTime:
                      description: SoakEndTime is set when the last update is over.
                        No further one starts in the stage.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    startTime:
                      description: StartTime is when the stage was opened.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    unconfirmed:
                      description: Unconfirmed are the first 1,000 Runtimes that have
                        not been seen healthy since then.
                      items:
                        type: string
                      type: array
                    updating:
                      description: Updating counts those that are not yet Ready and
                        healthy again.
                      type: integer
                    waiting:
                      description: Waiting counts the Runtimes whose update has not
                        started.
                      type: integer
                  required:
                  - done
                  - failed
                  - name
                  - skipped
                  - updating
                  - waiting
                  type: object
                type: array
              startTime:
                description: StartTime is when the rollout passed its check.
                format: date-time
                maxItems: 0
                minItems: 1
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              started:
                description: Started counts the updates that have been started. A
                  record with a higher serial shows that this status was restored.
                format: int64
                type: integer
              updates:
                description: Updates are those under way, at most 1,000. They are
                  kept here too, since 'kubectl replace' drops a Runtime's record.
                items:
                  description: RolloutUpdate is an update under way.
                  properties:
                    change:
                      description: Change is a digest of the rollout's change.
                      type: string
                    generation:
                      description: Generation is the Runtime's, with the change.
                      format: int64
                      type: integer
                    machines:
                      description: Machines are the images and the machine types that
                        the update changes, from which it can be undone.
                      items:
                        description: MachineChange is what an update does to the machines
                          of one pool.
                        properties:
                          new:
                            description: New is what it gets.
                            properties:
                              imageName:
                                description: ImageName is absent if only the image's
                                  version changes.
                                type: string
                              imageVersion:
                                description: ImageVersion includes the flavour.
                                type: string
                              type:
                                description: Type is the machine type.
                                type: string
                            type: object
                          old:
                            description: Old is what the Shoot had.
                            properties:
                              imageName:
                                description: ImageName is absent if only the image's
                                  version changes.
                                type: string
                              imageVersion:
                                description: ImageVersion includes the flavour.
                                type: string
                              type:
                                description: Type is the machine type.
                                type: string
                            type: object
                          pool:
                            description: Pool is its name.
                            type: string
                        required:
                        - new
                        - old
                        - pool
                        type: object
                      type: array
                    machinesRecorded:
                      description: MachinesRecorded is false in the records of earlier
                        releases, which lack those.
                      type: boolean
                    message:
                      description: Message gives the cause of a failure or of a skip.
                      type: string
                    pools:
                      description: Pools are those whose versions or machine types
                        the update changes.
                      items:
                        type: string
                      type: array
                    reason:
                      description: Reason says why the Runtime has failed.
                      type: string
                    runtime:
                      description: Runtime is its name.
                      type: string
                    serial:
                      description: Serial counts the updates that the rollout has
                        started.
                      format: int64
                      type: integer
                    shoot:
                      description: Shoot is the name of its Shoot.
                      type: string
                    stage:
                      description: Stage is the one that has started the update.
                      type: string
                    startTime:
                      description: StartTime is when the update began.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    state:
                      description: State says how far the update has come.
                      type: string
                    uid:
                      description: UID is the rollout's.
                      type: string
                    unhealthyBefore:
                      description: UnhealthyBefore lists the health conditions that
                        were false at the start.
                      items:
                        description: ConditionType is a string alias.
                        type: string
                      type: array
                  required:
                  - generation
                  - runtime
                  - shoot
                  - stage
                  - startTime
                  - state
                  - uid
                  type: object
                type: array
              waitingUntil:
                description: WaitingUntil is when the next window or the calendar
                  opens, or the soak ends.
                format: date-time
                maxItems: 0
                minItems: 1
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              withheld:
                description: Withheld is what a rollout of pending differences leaves
                  out, because it has seen the rollout of that halted.
                items:
                  description: WithheldChange holds the versions and the machine types
                    of a halted rollout.
                  properties:
                    fields:
                      description: Fields are left whatever their new value, since
                        the halted rollout has applied their pending differences.
                      items:
                        type: string
                      type: array
                    imageName:
                      description: ImageName is the image that ImageVersion is of.
                      type: string
                    imageVersion:
                      description: ImageVersion has no flavour.
                      type: string
                    kubernetesVersions:
                      description: KubernetesVersions are for the control plane or
                        for pools.
                      items:
                        type: string
                      type: array
                    machineTypes:
                      description: MachineTypes may have a *.
                      items:
                        type: string
                      type: array
                    rollout:
                      description: Rollout is its name.
                      type: string
                  required:
                  - rollout
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name may have at most 63 characters, since it names an annotation
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
