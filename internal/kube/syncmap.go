package kube

import "sync"

// ByName is a sync.Map of what a controller remembers about each object.
type ByName[T any] struct{ entries sync.Map }

// Load returns the zero value for a name without an entry.
func (m *ByName[T]) Load(name string) (value T, found bool) {
	stored, _ := m.entries.Load(name)
	value, found = stored.(T)
	return value, found
}

// Store sets an entry.
func (m *ByName[T]) Store(name string, value T) {
	m.entries.Store(name, value)
}

// Delete removes an entry, if there is one.
func (m *ByName[T]) Delete(name string) {
	m.entries.Delete(name)
}

// Names lists those with an entry.
func (m *ByName[T]) Names() (names []string) {
	for key := range m.entries.Range {
		name, _ := key.(string)
		names = append(names, name)
	}
	return names
}
