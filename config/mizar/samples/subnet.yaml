# A second subnet for the tenant red, whose VPC is 10.0.0.0/16. It goes in the Mizar partition.
apiVersion: mizar.com/v1
kind: Subnet
metadata: {name: database, namespace: red}
spec:
  vpc: red
  ip: 10.0.16.0
  prefix: 24
  bouncers: 2
