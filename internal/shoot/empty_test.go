package shoot_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

func TestAnEmptyValueGivesTheShootOfAnUnsetOne(t *testing.T) {
	const pool = "provider: {additionalWorkers: [{name: more, machine: {type: a}, zones: [a], "
	for _, c := range []struct{ empty, unset string }{
		{"controlPlane: {}", "controlPlane: null"},
		{"controlPlane: {highAvailability: {failureTolerance: {type: ''}}}", "controlPlane: null"},
		{"kubernetes: {version: ''}", "kubernetes: {version: null}"},
		{"networking: {type: ''}", "networking: {type: null}"},
		{pool + "volume: {size: ''}}]}", pool + "}]}"},
		{pool + "volume: {name: '', type: '', size: ''}}]}", pool + "}]}"},
		{pool + "volume: {type: '', size: 9Gi}}]}", pool + "volume: {size: 9Gi}}]}"},
		{pool + "volume: {type: fast, size: ''}}]}", pool + "volume: {type: fast, size: 80Gi}}]}"},
		{pool + "caBundle: '', kubeletDataVolumeName: '', updateStrategy: '', providerConfig: {}}]}", pool + "}]}"},
		{pool + "taints: [{key: '', effect: ''}], dataVolumes: [{name: '', size: ''}]}]}", pool + "}]}"},
		{pool + "kubernetes: {version: '', kubelet: {}}}]}", pool + "}]}"},
		{pool + "maxSurge: '', maxUnavailable: ''}]}", pool + "}]}"},
		{pool + "kubernetes: {kubelet: {cpuManagerPolicy: '', evictionHard: {memoryAvailable: ''}, evictionSoft: {nodeFSInodesFree: ''}}}}]}", pool + "}]}"},
		{pool + "cri: {name: '', containerRuntimes: [{type: ''}]}}]}", pool + "cri: {name: containerd}}]}"},
		{"provider: {additionalWorkers: [{name: more, zones: ['', a], machine: {type: a, architecture: '', image: {name: '', version: ''}}}]}", pool + "}]}"},
	} {
		for _, provider := range []string{"aws", "openstack"} {
			specFor := func(fields string) []byte {
				s := newStory(t, provider)
				s.Expect(yaml.Unmarshal([]byte(fields), &s.Runtime.Spec.Shoot)).To(Succeed())
				s.Expect(s.step()).To(Succeed())
				text, err := json.Marshal(s.Live.Spec)
				s.Expect(err).NotTo(HaveOccurred())
				return text
			}
			t.Run(provider+" "+c.empty, func(t *testing.T) { NewWithT(t).Expect(specFor(c.empty)).To(MatchJSON(specFor(c.unset))) })
		}
	}
}
