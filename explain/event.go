package explain

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// RoutineReasons are those of the events that every healthy pod causes. No explanation reads them,
// so they need not be fetched.
var RoutineReasons = []string{"Scheduled", "Pulled", "Created", "Started", "Killing", "SuccessfulCreate", "SuccessfulDelete", "Completed"}

type event struct {
	name string
	// uid is that of the object which it is about.
	uid             types.UID
	reason, message string
	warning         bool
	first, last     time.Time
}

// eventDocument has the fields of an Event in both of its API groups.
type eventDocument struct {
	Metadata        metadata               `json:"metadata"`
	InvolvedObject  corev1.ObjectReference `json:"involvedObject"`
	Regarding       corev1.ObjectReference `json:"regarding"`
	Type            string                 `json:"type"`
	Reason          string                 `json:"reason"`
	Message         string                 `json:"message"`
	Note            string                 `json:"note"`
	EventTime       metav1.Time            `json:"eventTime"`
	First           metav1.Time            `json:"firstTimestamp"`
	Last            metav1.Time            `json:"lastTimestamp"`
	DeprecatedFirst metav1.Time            `json:"deprecatedFirstTimestamp"`
	DeprecatedLast  metav1.Time            `json:"deprecatedLastTimestamp"`
	Series          struct {
		Last metav1.Time `json:"lastObservedTime"`
	} `json:"series"`
}

func (in *Input) addEvent(raw []byte) error {
	var d eventDocument
	if err := decode(raw, &d); err != nil || slices.Contains(RoutineReasons, d.Reason) {
		return err
	}
	about := cmp.Or(d.InvolvedObject, d.Regarding)
	e := &event{
		name: d.Metadata.Name, uid: about.UID, reason: d.Reason, warning: d.Type == corev1.EventTypeWarning,
		message: strings.TrimPrefix(cmp.Or(d.Message, d.Note), "(combined from similar events): "),
		first:   cmp.Or(earliest(d.EventTime.Time, d.First.Time, d.DeprecatedFirst.Time), d.Metadata.Created.Time),
	}
	e.last = latest(e.first, d.Last.Time, d.DeprecatedLast.Time, d.Series.Last.Time)
	key := reference{about.Kind, cmp.Or(about.Namespace, d.Metadata.namespace()), about.Name}
	in.events[key] = append(in.events[key], e)
	return nil
}

// events is the history of one object, oldest first.
type events []*event

// eventsOf leaves out the events about an earlier object of the same name.
func (in *Input) eventsOf(kind string, m *metadata) events {
	return in.eventsNamed(reference{kind, m.namespace(), m.Name}).where(func(e *event) bool {
		return e.uid == m.UID || e.uid == "" && !e.last.Before(m.Created.Time)
	})
}

// eventsNamed returns the events about all objects that have had the name.
func (in *Input) eventsNamed(r reference) events {
	sorted := slices.SortedFunc(slices.Values(in.events[r]), func(a, b *event) int {
		return cmp.Or(a.last.Compare(b.last), a.first.Compare(b.first), cmp.Compare(a.name, b.name), cmp.Compare(a.reason, b.reason), cmp.Compare(a.message, b.message))
	})
	// Both API groups serve the same events.
	return slices.CompactFunc(sorted, func(a, b *event) bool {
		return a.name == b.name && a.uid == b.uid && a.reason == b.reason && a.last.Equal(b.last)
	})
}

func (all events) where(keep func(*event) bool) (kept events) {
	for _, e := range all {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

func (all events) with(reasons ...string) events {
	return all.where(func(e *event) bool { return slices.Contains(reasons, e.reason) })
}

// from keeps the events that happened, or happened again, at t or later.
func (all events) from(t time.Time) events {
	return all.where(func(e *event) bool { return !e.last.Before(t) })
}

// newest returns the zero value if there are none.
func (all events) newest() event {
	if len(all) == 0 {
		return event{}
	}
	return *all[len(all)-1]
}

// began is when the first of the events happened.
func (all events) began() (t time.Time) {
	for _, e := range all {
		t = earliest(t, e.first)
	}
	return t
}

func latest(times ...time.Time) time.Time {
	return slices.MaxFunc(times, time.Time.Compare)
}

// earliest passes over zero times, which stand for unknown ones.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if first.IsZero() || !t.IsZero() && t.Before(first) {
			first = t
		}
	}
	return first
}
