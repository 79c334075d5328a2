apiVersion: v2
name: kim
description: Kyma Infrastructure Manager turns Runtimes into Gardener clusters.
type: application
kubeVersion: ">=1.34.0-0"
# "make dist" sets both.
version: 0.0.0
appVersion: devel
