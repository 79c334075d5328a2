package facts

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

func TestWhichKeyOfWhichConfigMapAFileIs(t *testing.T) {
	from := func(name string, items ...corev1.KeyToPath) corev1.Volume {
		source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}, Items: items}
		return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{ConfigMap: source}}
	}
	pod := corev1.PodSpec{Volumes: []corev1.Volume{from("plain"), from("renamed", corev1.KeyToPath{Key: "key", Path: "sub/file"}), {Name: "secret"}}}
	container := corev1.Container{VolumeMounts: []corev1.VolumeMount{
		{Name: "plain", MountPath: "/a"}, {Name: "renamed", MountPath: "/b"}, {Name: "plain", MountPath: "/c/one", SubPath: "only"}, {Name: "secret", MountPath: "/d"},
	}}
	for file, expected := range map[string]string{"/a/config": "plain/config", "/b/sub/file": "renamed/key", "/c/one": "plain/only", "/ab/config": "/", "/d/config": "/"} {
		name, key := mountedAt(pod, container, file)
		NewWithT(t).Expect(name+"/"+key).To(Equal(expected), file)
	}
}
