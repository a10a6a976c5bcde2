package cluster

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// ErrNotServed says that the cluster has no such resource, as when a CRD is not installed.
var ErrNotServed = errors.New("the cluster does not serve this resource")

// Live is a Store that asks the API server every time.
type Live struct {
	Client *Client
}

// Get implements Store.
func (l Live) Get(ctx context.Context, kind workload.Kind, namespace, name string) (*Entry, error) {
	// The client would refuse to ask for such a name, and no object can have it.
	if name == "" || len(rest.IsValidPathSegmentName(name)) > 0 {
		return nil, nil
	}
	resource := viewedResources[kind]
	for _, version := range resource.versions {
		switch raw, err := l.Client.Get(ctx, resource.WithVersion(version), namespace, name); {
		case err == nil:
			return NewEntry(kind, raw)
		case namesMissingObject(err):
			return nil, nil
		case !apierrors.IsNotFound(err):
			return nil, err
		}
	}
	return nil, ErrNotServed
}

// List implements Store. With no namespace it lists the whole cluster.
func (l Live) List(ctx context.Context, kind workload.Kind, namespace string) ([]*Entry, error) {
	resource := viewedResources[kind]
	for _, version := range resource.versions {
		if entries, err := l.entries(ctx, kind, Query{Resource: resource.WithVersion(version), Namespace: namespace}); !apierrors.IsNotFound(err) {
			return entries, err
		}
	}
	return nil, ErrNotServed
}

func (l Live) entries(ctx context.Context, kind workload.Kind, q Query) (entries []*Entry, _ error) {
	for raw, err := range l.Client.List(ctx, q) {
		if err != nil {
			return nil, err
		}
		entry, err := NewEntry(kind, raw)
		if err != nil {
			return nil, fmt.Errorf("one of the %s cannot be read: %w", q.Resource.Resource, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// RequireNamespace fails only if the namespace is known not to exist. A list in such a one is merely empty.
func (c *Client) RequireNamespace(ctx context.Context, name string) error {
	if entry, err := (Live{c}).Get(ctx, Namespace, "", name); entry == nil && err == nil {
		return fmt.Errorf("the cluster has no namespace %s", text.Quote(name))
	}
	return nil
}

// namesMissingObject tells the API server's answer for a missing object from that for a path that it does not serve.
// For a plain 404 page, client-go makes up a status with the name in it, and marks it as unexpected.
func namesMissingObject(err error) bool {
	status, isStatus := errors.AsType[*apierrors.StatusError](err)
	return isStatus && apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		status.ErrStatus.Details != nil && status.ErrStatus.Details.Name != ""
}
