// Package aggregator stands in front of one partition's API server. It serves the Nodes of all resource partitions
// as one list and watch, and passes every other request on.
package aggregator

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
)

// historyLength is the least number of changes by which a watch may lag before its client has to list again.
const historyLength = 2048

// A change takes one Node to a resource version. before is nil for a new Node, and after for one that is gone.
type change struct {
	before, after *corev1.Node
	version       uint64
}

// A namesakes is the Nodes of one name: one, unless partitions disagree.
type namesakes struct {
	// sources are the partitions' own objects. The oldest is first, and is the one that is served.
	sources []*corev1.Node
	served  *corev1.Node
}

// nodes merges the partitions' Nodes, and numbers the changes anew. No Node in it is ever modified.
type nodes struct {
	mutex   sync.Mutex
	byName  map[string]namesakes
	version uint64
	history []change
	// changed is closed and replaced with each change.
	changed chan struct{}
}

// newNodes starts the versions at the time, so that one from an earlier process or another replica is never taken for ours.
func newNodes(now time.Time) *nodes {
	return &nodes{byName: map[string]namesakes{}, version: uint64(now.UnixNano()), changed: make(chan struct{})}
}

func partitionOf(node *corev1.Node) string {
	return node.Labels[api.LabelPartition]
}

// set records what a partition has under a name, which is nil if it has nothing.
func (n *nodes) set(partition, name string, node *corev1.Node) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	old := n.byName[name]
	sources := slices.DeleteFunc(slices.Clone(old.sources), func(source *corev1.Node) bool { return partitionOf(source) == partition })
	if node != nil {
		sources = append(sources, node)
	}
	slices.SortFunc(sources, func(a, b *corev1.Node) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(partitionOf(a), partitionOf(b)))
	})
	if len(sources) > max(1, len(old.sources)) {
		log.Log.Info("Several partitions have a Node of the same name", "node", name, "served", partitionOf(sources[0]), "hidden", hidden(sources))
	}

	served := old.served
	if served != nil && (len(sources) == 0 || sources[0].UID != served.UID) {
		served = n.record(served, nil)
	}
	if len(sources) == 0 {
		delete(n.byName, name)
		return
	}
	if served == nil || sources[0].ResourceVersion != old.sources[0].ResourceVersion || hidden(sources) != hidden(old.sources) {
		next := *sources[0]
		if len(sources) > 1 {
			next.Annotations = map[string]string{api.AnnotationDuplicateIn: hidden(sources)}
			maps.Copy(next.Annotations, sources[0].Annotations)
		}
		served = n.record(served, &next)
	}
	n.byName[name] = namesakes{sources, served}
}

// hidden lists the partitions whose Node is not served.
func hidden(sources []*corev1.Node) string {
	var partitions []string
	for _, source := range sources[1:] {
		partitions = append(partitions, partitionOf(source))
	}
	return strings.Join(partitions, ",")
}

func (n *nodes) record(before, after *corev1.Node) *corev1.Node {
	n.version++
	if after != nil {
		after.ResourceVersion = formatVersion(n.version)
	}
	if len(n.history) == 2*historyLength {
		n.history = slices.Clone(n.history[historyLength:])
	}
	n.history = append(n.history, change{before, after, n.version})
	close(n.changed)
	n.changed = make(chan struct{})
	return after
}

func formatVersion(version uint64) string {
	return strconv.FormatUint(version, 10)
}

func (n *nodes) get(name string) *corev1.Node {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.byName[name].served
}

// list returns all Nodes by name, and the version from which to watch them.
func (n *nodes) list() (list []*corev1.Node, version uint64) {
	n.mutex.Lock()
	for _, named := range n.byName {
		list = append(list, named.served)
	}
	version = n.version
	n.mutex.Unlock()
	slices.SortFunc(list, func(a, b *corev1.Node) int { return cmp.Compare(a.Name, b.Name) })
	return list, version
}

// since returns the changes after a version, if it is in the history, and a channel that tells of the next.
func (n *nodes) since(version uint64) (changes []change, changed <-chan struct{}, known bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	oldest := n.version - uint64(len(n.history))
	if version < oldest || version > n.version {
		return nil, nil, false
	}
	return n.history[version-oldest:], n.changed, true
}

// duplicates lists the names that more than one partition uses.
func (n *nodes) duplicates() (names []string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for name, named := range n.byName {
		if len(named.sources) > 1 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
