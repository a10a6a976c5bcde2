package cluster

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Unseen collects what explain could not read. Its zero value is empty, and it is safe for concurrent use.
type Unseen struct {
	mutex sync.Mutex
	notes []string
}

func (u *Unseen) note(resource schema.GroupResource, err error) {
	if err == nil {
		return
	}
	cause := strings.TrimSuffix(err.Error(), ".")
	if apierrors.IsForbidden(err) {
		cause = "you have no permission to read them"
	}
	note := fmt.Sprintf("Could not see %s: %s.", resource, cause)
	u.mutex.Lock()
	defer u.mutex.Unlock()
	// The same lookup fails for each workload.
	if i, noted := slices.BinarySearch(u.notes, note); !noted {
		u.notes = slices.Insert(u.notes, i, note)
	}
}

// Notes returns a sentence for each resource and cause, sorted.
func (u *Unseen) Notes() []string {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return slices.Clone(u.notes)
}
