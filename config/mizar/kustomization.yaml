# What goes in the Mizar partition.
resources:
  - crds/mizar.com_bouncers.yaml
  - crds/mizar.com_dividers.yaml
  - crds/mizar.com_droplets.yaml
  - crds/mizar.com_endpoints.yaml
  - crds/mizar.com_subnets.yaml
  - crds/mizar.com_vpcs.yaml
  - rbac.yaml
  - aggregator.yaml
  - policy.yaml
  - daemon.yaml
