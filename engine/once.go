package engine

import (
	"maps"
	"sync"
)

// onceMap computes a value at most once for each key. A failure is remembered too, so that a provider which cannot
// start is not started again for each of its resources. The zero value is ready.
type onceMap[K comparable, V any] struct {
	mu      sync.Mutex
	results map[K]func() (V, error)
	failed  map[K]bool
}

// get returns the result of the first compute that was offered for key. Callers with other keys do not wait.
func (m *onceMap[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.results == nil {
		m.results = map[K]func() (V, error){}
		m.failed = map[K]bool{}
	}
	result := m.results[key]
	if result == nil {
		result = sync.OnceValues(func() (V, error) {
			value, err := compute()
			if err != nil {
				m.mu.Lock()
				defer m.mu.Unlock()
				m.failed[key] = true
			}
			return value, err
		})
		m.results[key] = result
	}
	m.mu.Unlock()
	return result()
}

// forgetFailures lets every key that has failed be computed again.
func (m *onceMap[K, V]) forgetFailures() {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.results, func(key K, _ func() (V, error)) bool { return m.failed[key] })
	clear(m.failed)
}
