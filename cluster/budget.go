package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/jobgate/jobgate/workload"
)

const (
	readsPerReview = 16
	readsPerSecond = 100
	readTimeout    = 500 * time.Millisecond

	// A review keeps its place in the webhook's lane while it waits for the API server. Counted in JSON values, as that
	// lane is, those that wait may fill half of it. Others queue only briefly, which is enough for a burst.
	waitingValues = workload.MaxValues / 2
	queueTimeout  = 20 * time.Millisecond
	// A review holds the stored object too in an update, and a little more. One past maxWeight is in the other lane.
	envelopeValues, maxWeight = 100, workload.MaxValues / 5
)

// The results of a confirming read.
const (
	answered   = "answered"
	failed     = "failed"
	overBudget = "over_budget"
)

var confirmingReads = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "jobgate_cluster_confirming_reads_total",
	Help: "Reads that confirm a denial or a missing object, by result: answered, failed or over_budget. After the last two, the finding is not reported.",
}, []string{"result"})

// Budget bounds what all confirming reads together cost the API server and the webhook.
type Budget struct {
	reads   *rate.Limiter
	waiting *semaphore.Weighted
}

// NewBudget returns a full budget.
func NewBudget() *Budget {
	for _, result := range []string{answered, failed, overBudget} {
		confirmingReads.WithLabelValues(result)
	}
	return &Budget{rate.NewLimiter(readsPerSecond, readsPerSecond), semaphore.NewWeighted(waitingValues)}
}

// read reports whether the API server answered.
type read func(context.Context) bool

// spend makes as many of the reads as it can afford, from the first on and all at once. It returns which were answered.
func (b *Budget) spend(ctx context.Context, w *workload.Workload, reads []read) (done []bool) {
	done = make([]bool, len(reads))
	afforded := 0
	for afforded < min(len(reads), readsPerReview) && b.reads.Allow() {
		afforded++
	}
	if weight := int64(min(2*workload.Values(w.Raw)+envelopeValues, maxWeight)); afforded > 0 && b.enter(ctx, weight) {
		defer b.waiting.Release(weight)
	} else {
		afforded = 0
	}

	timeout := readTimeout
	// The checks may have to run again.
	if deadline, set := ctx.Deadline(); set {
		timeout = min(timeout, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var running sync.WaitGroup
	var panicked atomic.Pointer[any]
	for i, read := range reads[:afforded] {
		running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			result := failed
			if done[i] = read(ctx); done[i] {
				result = answered
			}
			confirmingReads.WithLabelValues(result).Inc()
		})
	}
	running.Wait()
	// Only on the review's own goroutine does a panic admit the object, and leave the server running.
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
	confirmingReads.WithLabelValues(overBudget).Add(float64(len(reads) - afforded))
	return done
}

func (b *Budget) enter(ctx context.Context, weight int64) bool {
	if b.waiting.TryAcquire(weight) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	return b.waiting.Acquire(ctx, weight) == nil
}
