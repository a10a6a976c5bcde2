package test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"

	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

// auditLog follows the API server's audit log of creations.
type auditLog struct {
	path string

	mutex       sync.Mutex
	offset      int64
	byNamespace map[string][]*auditv1.Event
}

// events returns the creations that have been tried in a namespace so far.
func (a *auditLog) events(namespace string) ([]*auditv1.Event, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	file, err := os.Open(a.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := file.Seek(a.offset, io.SeekStart); err != nil {
		return nil, err
	}
	if a.byNamespace == nil {
		a.byNamespace = map[string][]*auditv1.Event{}
	}
	for reader := bufio.NewReader(file); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return a.byNamespace[namespace], nil
		}
		event := &auditv1.Event{}
		if err := errors.Join(err, json.Unmarshal(line, event)); err != nil {
			return nil, err
		}
		a.offset += int64(len(line))
		a.byNamespace[event.ObjectRef.Namespace] = append(a.byNamespace[event.ObjectRef.Namespace], event)
	}
}
