apiVersion: v2
name: kim
description: Kyma Infrastructure Manager turns Runtimes into Gardener clusters.
type: application
# "make dist" sets both.
version: 0.0.0
appVersion: devel
