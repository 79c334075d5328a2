package incluster

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/history"
	"github.com/kyma-project/kim/internal/shoot"
)

// maxNames is how many bytes of names an event lists as added, removed or changed. It counts the others.
const maxNames = 1000

// eventsOf returns the history's entry for what a task has done to the cluster's access, if it has done anything.
func (s situation) eventsOf(task Task, connection *cluster.Connection, next kimv1.TaskRecord, now time.Time) []kimv1.HistoryEvent {
	if task.Changes == nil || connection == nil {
		return nil
	}
	record := s.records[task.Name]
	wasInPlace := record.Hash != "" && record.LastError == nil && record.ShootUID == next.ShootUID
	var earlier *cluster.Listed
	if wasInPlace && record.Listed != "" && record.Generation != next.Generation && next.LastError == nil && s.postponed == nil {
		earlier = new(cluster.ParseListed(record.Listed))
	}
	changes := task.Changes(connection, earlier)
	event := kimv1.HistoryEvent{
		Time: metav1.NewTime(now), Kind: task.Event, Values: shoot.ShortValues(changes.Values),
		Old: enumerate(changes.Removed, changes.RemovedUnnamed), New: enumerate(changes.Added, 0), Changes: enumerate(changes.Changed, 0),
	}
	switch {
	case event.Old+event.New+event.Changes == "":
		return nil
	case wasInPlace && record.Hash == task.Hash:
		event.Repair = true
	default:
		event.Author = history.AuthorOfAccess(s.rt, task.Event)
	}
	return []kimv1.HistoryEvent{event}
}

func enumerate(names []string, unnamed int) string {
	var listed []string
	size := 0
	for _, name := range names {
		name = kimv1.Shorten(name, maxNames/2)
		size += len(name) + len(", ")
		if size <= maxNames {
			listed = append(listed, name)
		}
	}
	if more := len(names) - len(listed) + unnamed; more > 0 {
		listed = append(listed, fmt.Sprintf("%d not named here", more))
	}
	return strings.Join(listed, ", ")
}
