package webhook

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"sync"

	"github.com/jobgate/jobgate/internal/text"
)

// refusal is an HTTP error: the request got no verdict.
type refusal struct {
	status int
	cause  string
}

var (
	tooLarge = &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than the limit of %d MiB", MaxBodyBytes>>20)}
	tooBusy  = &refusal{http.StatusServiceUnavailable, "jobgate has too much work in flight, and shed this review"}
)

func checkHeaders(w http.ResponseWriter, r *http.Request) *refusal {
	const asJSON = "application/json"
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return &refusal{http.StatusMethodNotAllowed, "the method must be POST, not " + text.Quote(r.Method)}
	}
	if contentType := r.Header.Get("Content-Type"); contentType != asJSON {
		if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != asJSON {
			return &refusal{http.StatusUnsupportedMediaType, "the Content-Type must be application/json, not " + text.Quote(contentType)}
		}
	}
	if r.ContentLength > MaxBodyBytes {
		return tooLarge
	}
	return nil
}

// maxPooled keeps a burst of large bodies from staying in memory.
const maxPooled = 512 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func recycle(body *bytes.Buffer) {
	if body.Cap() <= maxPooled {
		body.Reset()
		buffers.Put(body)
	}
}

func readBody(w http.ResponseWriter, r *http.Request, body *bytes.Buffer) *refusal {
	body.Grow(int(max(r.ContentLength, 0)) + bytes.MinRead)
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBodyBytes))
	switch _, over := errors.AsType[*http.MaxBytesError](err); {
	case err == nil:
		return nil
	case over:
		return tooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return &refusal{http.StatusRequestTimeout, "the body did not arrive within " + readTimeout.String()}
	default:
		return &refusal{http.StatusBadRequest, "the body could not be read: " + err.Error()}
	}
}
