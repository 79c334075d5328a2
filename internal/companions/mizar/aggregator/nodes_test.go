package aggregator

import (
	"fmt"
	"maps"
	"math/rand"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// Three partitions create, change and delete Nodes of a few names, so that most are duplicates.
func TestAWatchEndsWhereTheListDoes(t *testing.T) {
	g, random, merged := NewWithT(t), rand.New(rand.NewSource(1)), newNodes(time.Unix(1, 0))
	type key struct{ partition, name string }
	truth, watched := map[key]*corev1.Node{}, map[string]*corev1.Node{}
	_, first := merged.list()
	version := first
	for step := range 6 * historyLength {
		k := key{fmt.Sprint("rp", random.Intn(3)), fmt.Sprint("node", random.Intn(4))}
		node := truth[k].DeepCopy()
		if node == nil || random.Intn(8) == 0 {
			node = &corev1.Node{ObjectMeta: metav1.ObjectMeta{
				Name: k.name, UID: types.UID(fmt.Sprint(step)), Labels: map[string]string{api.LabelPartition: k.partition}, CreationTimestamp: metav1.Unix(int64(step), 0),
			}}
		}
		node.ResourceVersion, node.Spec.ProviderID = fmt.Sprint(step), fmt.Sprint(step)
		truth[k] = node
		if random.Intn(3) == 0 {
			delete(truth, k)
		}
		merged.set(k.partition, k.name, truth[k])

		changes, _, known := merged.since(version)
		g.Expect(known).To(BeTrue())
		for _, c := range changes {
			g.Expect(c.before).To(BeIdenticalTo(watched[k.name]))
			g.Expect(c.before == nil || c.after == nil || c.before.UID == c.after.UID).To(BeTrue(), "a change keeps the UID")
			watched[k.name], version = c.after, c.version
		}
		namesakes := slices.DeleteFunc(slices.Collect(maps.Values(truth)), func(n *corev1.Node) bool { return n.Name != k.name })
		served := merged.get(k.name)
		g.Expect(watched[k.name]).To(BeIdenticalTo(served))
		if len(namesakes) == 0 {
			g.Expect(served).To(BeNil())
			continue
		}
		oldest := slices.MinFunc(namesakes, func(a, b *corev1.Node) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
		g.Expect(served.Spec).To(Equal(oldest.Spec))
		g.Expect(strings.Fields(strings.ReplaceAll(served.Annotations[api.AnnotationDuplicateIn], ",", " "))).To(HaveLen(len(namesakes) - 1))
	}
	for lag, want := range map[uint64]bool{historyLength: true, version - first: false} {
		_, _, known := merged.since(version - lag)
		g.Expect(known).To(Equal(want), "%d behind", lag)
	}
	_, _, known := merged.since(version + 1)
	g.Expect(known).To(BeFalse())
}
