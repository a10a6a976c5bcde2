// Package cluster reads what jobgate needs to know of a cluster. It is the only package with a client.
package cluster

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"iter"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// pageSize is kubectl's.
const pageSize = 500

// Client reads objects as JSON. Callers name each resource in full, so it needs no discovery.
// Its errors are those of k8s.io/apimachinery/pkg/api/errors; a resource that is not served is NotFound.
type Client struct {
	// Host is the API server's address.
	Host string
	rest *rest.RESTClient
}

// NewClient makes no request. It leaves rate limits to the API server.
func NewClient(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	config.QPS, config.RateLimiter = -1, nil
	config.WarningHandlerWithContext = rest.NoWarnings{}
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	return &Client{config.Host, client}, nil
}

// Query selects the objects of one resource.
type Query struct {
	Resource schema.GroupVersionResource
	// Namespace is empty for all namespaces, and for a resource that has none.
	Namespace string
	// Labels and Fields are selectors, as kubectl takes them.
	Labels, Fields string
}

// Get returns one object.
func (c *Client) Get(ctx context.Context, resource schema.GroupVersionResource, namespace, name string) ([]byte, error) {
	return body(c.request("GET", resource, namespace).Name(name).Do(ctx))
}

// List yields the objects a page at a time, and ends with the first error. The API server leaves
// apiVersion and kind out of the items of its built-in resources.
func (c *Client) List(ctx context.Context, q Query) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for token := ""; ; {
			page, err := c.page(ctx, q, token)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if token = page.Metadata.Continue; token == "" {
				return
			}
		}
	}
}

type page struct {
	Metadata struct {
		Continue string `json:"continue"`
	} `json:"metadata"`
	Items []jsontext.Value `json:"items"`
}

func (c *Client) page(ctx context.Context, q Query, token string) (p page, err error) {
	request := c.request("GET", q.Resource, q.Namespace).Param("limit", strconv.Itoa(pageSize))
	for name, value := range map[string]string{"labelSelector": q.Labels, "fieldSelector": q.Fields, "continue": token} {
		if value != "" {
			request.Param(name, value)
		}
	}
	raw, err := body(request.Do(ctx))
	if err != nil {
		return p, err
	}
	if err := json.Unmarshal(raw, &p, jsontext.AllowDuplicateNames(true)); err != nil {
		return p, fmt.Errorf("the server's list of %s cannot be read: %w", q.Resource.Resource, err)
	}
	return p, nil
}

// serves is false if the cluster lacks the API group. The API server checks permissions first, so a 403 does not tell.
func (c *Client) serves(ctx context.Context, group schema.GroupVersion) bool {
	return group.Group == "" || !apierrors.IsNotFound(c.rest.Get().AbsPath("/apis", group.String()).Do(ctx).Error())
}

func (c *Client) request(verb string, resource schema.GroupVersionResource, namespace string) *rest.Request {
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	return c.rest.Verb(verb).AbsPath(root, resource.Group, resource.Version).NamespaceIfScoped(namespace, namespace != "").Resource(resource.Resource)
}

// body prefers Result.Error to the error of Result.Raw, which lacks the server's own message.
func body(result rest.Result) ([]byte, error) {
	if err := result.Error(); err != nil {
		return nil, err
	}
	return result.Raw()
}
