package cluster

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"

	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/workload"
)

// watchTimeout is how long a watch may take to open. It must be under the 10 seconds for which client-go retries a
// broken connection, because client-go then returns an empty watch and no error.
const watchTimeout = 8 * time.Second

var (
	errNoAnswer   = errors.New("the API server did not open a watch within " + watchTimeout.String())
	errWatchEnded = errors.New("the watch ended, and cannot be resumed")
	// errWatchFailed hides the cause from the reflector, which would retry some causes for ever without a word.
	errWatchFailed = errors.New("the watch failed")
)

// newBackoff gives pauses that grow to between 10 and 15 seconds, and start again from the shortest after two minutes.
func newBackoff() wait.DelayFunc {
	return wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Jitter: 0.5, Cap: 10 * time.Second, Steps: math.MaxInt}.DelayWithReset(clock.RealClock{}, 2*time.Minute)
}

// source reads one version of a resource, in all namespaces.
type source struct {
	list  toolscache.ListWithContextFunc
	watch toolscache.WatchFuncWithContext
}

func newSource[List runtime.Object](client interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
},
) source {
	return source{func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.List(ctx, options)
	}, client.Watch}
}

// watcher keeps the entries of one kind current. It runs an informer's reflector by itself, because an informer goes on
// answering from its store after it has lost the API server, and does not say so.
type watcher struct {
	kind workload.Kind
	// sources has the newest version first.
	sources []source
	held    *held
	status  *status
}

func (w *watcher) run(ctx context.Context) {
	// The reflector would log each retry.
	ctx = logr.NewContext(ctx, logr.Discard())
	// This ends only with ctx.
	_ = newBackoff().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		if err := w.followServedVersion(ctx); ctx.Err() == nil {
			w.held.drop(err)
			w.status.report(err)
		}
		return false, nil
	})
}

// followServedVersion returns only when the entries can no longer be kept current, with the reason.
func (w *watcher) followServedVersion(ctx context.Context) (err error) {
	for _, source := range w.sources {
		if err = w.follow(ctx, source); !apierrors.IsNotFound(err) {
			return err
		}
	}
	if viewedResources[w.kind].optional {
		return ErrNotServed
	}
	return err
}

func (w *watcher) follow(ctx context.Context, from source) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &reflection{watcher: w, from: from, ctx: ctx, stop: stop}
	calls := &toolscache.ListWatch{ListWithContextFunc: r.list, WatchFuncWithContext: r.watch}
	switch err := toolscache.NewReflectorWithOptions(calls, nil, r, toolscache.ReflectorOptions{Name: string(w.kind)}).ListAndWatchWithContext(ctx); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil:
		return errWatchEnded
	default:
		return cmp.Or(r.requestErr, err)
	}
}

// reflection is one run of a reflector, whose calls it makes and whose store it is. The reflector either streams the objects
// in a watch that stays open, or lists them and then opens a watch. The entries are current once it has both.
type reflection struct {
	*watcher
	from source
	ctx  context.Context
	stop context.CancelCauseFunc

	// requestErr is the error of the last request.
	requestErr error
	// streaming is true from a watch that is to send all the objects first, until they have come.
	streaming bool
}

// list ignores the reflector's context, which never ends.
func (r *reflection) list(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
	r.streaming = false
	// The API server would send a list at the resource version 0 in one piece.
	page, err := r.from.list(r.ctx, metav1.ListOptions{Limit: pageSize, Continue: options.Continue})
	if r.requestErr = err; err != nil {
		return nil, err
	}
	position := page.(metav1.ListInterface)
	trimmed := &metainternal.List{ListMeta: metav1.ListMeta{ResourceVersion: position.GetResourceVersion(), Continue: position.GetContinue()}}
	return trimmed, meta.EachListItem(page, func(object runtime.Object) error {
		item, err := r.held.trim(object)
		trimmed.Items = append(trimmed.Items, item)
		return err
	})
}

func (r *reflection) watch(ctx context.Context, options metav1.ListOptions) (events watch.Interface, _ error) {
	defer time.AfterFunc(watchTimeout, func() { r.stop(errNoAnswer) }).Stop()
	if events, r.requestErr = r.from.watch(ctx, options); r.requestErr != nil {
		return nil, errWatchFailed
	}
	if r.streaming = options.SendInitialEvents != nil; !r.streaming {
		r.becomeCurrent()
	}
	return events, nil
}

func (r *reflection) becomeCurrent() {
	if r.ctx.Err() == nil {
		r.held.markCurrent()
		r.status.report(nil)
	}
}

// Transformer is applied to the objects that a watch sends first.
func (r *reflection) Transformer() toolscache.TransformFunc {
	return func(object any) (any, error) {
		item, err := r.held.trim(object)
		return item, r.stopOn(err)
	}
}

func (r *reflection) Replace(items []any, _ string) error {
	r.held.replace(lists.Map(items, func(item any) *Entry { return item.(*listed).entry }))
	if r.streaming {
		r.becomeCurrent()
	}
	return nil
}

func (r *reflection) Add(object any) error    { return r.apply(object, r.held.put) }
func (r *reflection) Update(object any) error { return r.apply(object, r.held.put) }
func (r *reflection) Delete(object any) error { return r.apply(object, r.held.remove) }
func (r *reflection) Resync() error           { return nil }

func (r *reflection) apply(object any, change func(*Entry)) error {
	entry, err := r.held.entryOf(object)
	if err == nil {
		change(entry)
	}
	return r.stopOn(err)
}

// stopOn ends the run for an object that cannot be read, which the reflector would just leave out.
func (r *reflection) stopOn(err error) error {
	if err != nil {
		r.stop(err)
	}
	return err
}
