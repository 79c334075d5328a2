# Some are left out instead, and the network type gets the value that it stood for.
spec:
  security: null
  shoot: {purpose: null, platformRegion: null, controlPlane: {highAvailability: null}, networking: {type: calico}}
