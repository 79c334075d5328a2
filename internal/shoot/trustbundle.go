package shoot

// trustBundle turns on the API through which the runtime bootstrapper hands a trust bundle to pods. It
// never turns it off, since running pods may mount one.
var trustBundle = part{
	name:   "trustBundle",
	reload: true,
	inputs: func(b *build) any {
		if !b.Bootstrapper || b.TrustBundle == "" {
			return unknownInputs{}
		}
		return true
	},
	apply: func(b *build) error {
		if b.Bootstrapper && b.TrustBundle != "" {
			b.setGates(
				map[string]bool{"ClusterTrustBundle": true, "ClusterTrustBundleProjection": true},
				map[string]bool{"certificates.k8s.io/v1beta1/clustertrustbundles": true},
				map[string]bool{"ClusterTrustBundleProjection": true})
		}
		return nil
	},
}
