package webhook

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/valyala/fasthttp"

	"github.com/jobgate/jobgate/internal/text"
)

// refusal is an HTTP error: the request got no verdict.
type refusal struct {
	status int
	cause  string
}

var (
	unknownPath = &refusal{http.StatusNotFound, "the paths are /mutate, /validate, /validate/warn and /validate/strict"}
	tooSlow     = &refusal{http.StatusRequestTimeout, fmt.Sprintf("the headers did not arrive within %s, or the body within %s", headerTimeout, readTimeout)}
	tooLarge    = &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %d MiB", MaxBodyBytes>>20)}
	longHeaders = &refusal{http.StatusRequestHeaderFieldsTooLarge, fmt.Sprintf("the headers are larger than the limit of %d KiB", maxHeaderBytes>>10)}
	failed      = &refusal{http.StatusInternalServerError, "jobgate failed on this review. Its log has the details"}
	tooBusy     = &refusal{http.StatusServiceUnavailable, "jobgate has too much work in flight, and shed this review"}
)

func (r *refusal) send(exchange *fasthttp.RequestCtx) {
	refusals.WithLabelValues(strconv.Itoa(r.status)).Inc()
	if r == tooBusy {
		shed.Inc()
	}
	exchange.Error(text.Printable(r.cause)+"\n", r.status)
	exchange.Response.Header.Set("X-Content-Type-Options", "nosniff")
	if r.status == http.StatusMethodNotAllowed {
		exchange.Response.Header.Set("Allow", http.MethodPost)
	}
}
