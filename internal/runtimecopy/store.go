package runtimecopy

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

const (
	// LabelShoot names the Shoot on each ConfigMap with a part of a large copy.
	LabelShoot = "infrastructuremanager.kyma-project.io/runtime-copy-of"
	partKey    = "part"
	partSize   = 768 << 10
	// maxParts is more than any Runtime that etcd can hold would take.
	maxParts = 16

	// An object's annotations may take 256 KiB together, and others need some of that.
	maxInAnnotation, maxWithOthers = 128 << 10, 192 << 10
)

func roomOn(desired *gardener.Shoot) int {
	room := maxWithOthers
	for key, value := range desired.Annotations {
		if key != kimv1.AnnotationShootCopy {
			room -= len(key) + len(value)
		}
	}
	return min(room, maxInAnnotation)
}

// Put sets the annotation of a Shoot that is about to be written.
func Put(desired *gardener.Shoot, header Header, content Content) {
	text := string(encode(header))
	if header.ConfigMaps == 0 {
		text = strings.TrimSuffix(text, "}") + contentKey + string(encode(content)) + "}"
	}
	metav1.SetMetaDataAnnotation(&desired.ObjectMeta, kimv1.AnnotationShootCopy, text)
}

// PartNames are those of the ConfigMaps that hold a large content, in order. Another content has other names.
func (h Header) PartNames() (names []string) {
	for i := range min(h.ConfigMaps, maxParts) {
		names = append(names, fmt.Sprintf("runtime-copy-%s-%s-%d", h.Shoot, h.ContentDigest, i))
	}
	return names
}

// Parts returns those ConfigMaps.
func Parts(live *gardener.Shoot, header Header, content Content) (parts []*corev1.ConfigMap) {
	chunks := slices.Collect(slices.Chunk(encode(content), partSize))
	for i, name := range header.PartNames() {
		parts = append(parts, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: live.Namespace, Name: name, Labels: map[string]string{LabelShoot: live.Name},
				OwnerReferences: []metav1.OwnerReference{{APIVersion: gardener.SchemeGroupVersion.String(), Kind: "Shoot", Name: live.Name, UID: live.UID}},
			},
			Immutable:  new(true),
			BinaryData: map[string][]byte{partKey: chunks[i]},
		})
	}
	return parts
}

// Read returns the content from a Shoot that is not slimmed, or else from the ConfigMaps, which may include those of other Shoots.
func Read(live *gardener.Shoot, header Header, configMaps []corev1.ConfigMap) (Content, error) {
	_, inAnnotation, _ := strings.Cut(live.Annotations[kimv1.AnnotationShootCopy], contentKey)
	text := []byte(strings.TrimSuffix(inAnnotation, "}"))
	for _, name := range header.PartNames() {
		i := slices.IndexFunc(configMaps, func(configMap corev1.ConfigMap) bool { return configMap.Name == name })
		if i < 0 {
			return Content{}, fmt.Errorf("the garden lacks the ConfigMap %s, which holds a part of the copy", name)
		}
		text = append(text, configMaps[i].BinaryData[partKey]...)
	}
	if digest(text) != header.ContentDigest {
		return Content{}, errors.New("the copy has been edited or damaged: it does not match its digest")
	}
	var content Content
	if err := json.Unmarshal(text, &content); err != nil {
		return Content{}, fmt.Errorf("the copy cannot be read: %w", err)
	}
	if content.Spec.Unreadable != "" {
		return Content{}, fmt.Errorf("the copy cannot be read: %s", content.Spec.Unreadable)
	}
	return content, nil
}
