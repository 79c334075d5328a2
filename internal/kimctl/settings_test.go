package kimctl

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/config"
)

var _ = Describe("The operator's Deployment", func() {
	DescribeTable("gives the builder's switches, unless the user does", func(deployed, given string, expected config.Features) {
		Expect(parseManagerFlags(strings.Fields(deployed), strings.Fields(given))).To(HaveField("Features", expected))
	},
		Entry(nil, "/manager --leader-elect", "", config.Features{AuditLogMandatory: true, NetworkRestriction: true}),
		Entry(nil, "--leader-elect -audit-log-mandatory=false --zap-log-level 2 --api-server-acl-enabled", "", config.Features{NetworkRestriction: true, ACL: true}),
		Entry(nil, "--registry-cache-config-controller-enabled --dedicated-audit-logging-enabled --runtime-bootstrapper-kcp-cluster-trust-bundle ours", "",
			config.Features{AuditLogMandatory: true, NetworkRestriction: true, RegistryCache: true, DedicatedAudit: true, TrustBundle: "ours"}),
		Entry(nil, "--api-server-acl-enabled", "api-server-acl-enabled=false --network-restriction-enabled=false", config.Features{AuditLogMandatory: true}),
	)

	DescribeTable("says which key of which ConfigMap a file is", func(file, expected string) {
		from := func(name string, items ...corev1.KeyToPath) corev1.Volume {
			source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}, Items: items}
			return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{ConfigMap: source}}
		}
		pod := corev1.PodSpec{Volumes: []corev1.Volume{from("plain"), from("renamed", corev1.KeyToPath{Key: "key", Path: "sub/file"}), {Name: "secret"}}}
		name, key := mountedAt(pod, corev1.Container{VolumeMounts: []corev1.VolumeMount{
			{Name: "plain", MountPath: "/a"}, {Name: "renamed", MountPath: "/b"}, {Name: "plain", MountPath: "/c/one", SubPath: "only"}, {Name: "secret", MountPath: "/d"},
		}}, file)
		Expect(name + "/" + key).To(Equal(expected))
	},
		Entry(nil, "/a/config", "plain/config"),
		Entry(nil, "/b/sub/file", "renamed/key"),
		Entry(nil, "/c/one", "plain/only"),
		Entry(nil, "/ab/config", "/"),
		Entry(nil, "/d/config", "/"),
	)
})
