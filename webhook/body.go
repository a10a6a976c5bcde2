package webhook

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"sync"

	"github.com/valyala/fasthttp"

	"github.com/jobgate/jobgate/internal/text"
)

const asJSON = "application/json"

func checkHeaders(header *fasthttp.RequestHeader) *refusal {
	if !header.IsPost() {
		return &refusal{http.StatusMethodNotAllowed, "the method must be POST, not " + text.Quote(string(header.Method()))}
	}
	if contentType := header.ContentType(); string(contentType) != asJSON {
		if mediaType, _, _ := mime.ParseMediaType(string(contentType)); mediaType != asJSON {
			return &refusal{http.StatusUnsupportedMediaType, "the Content-Type must be application/json, not " + text.Quote(string(contentType))}
		}
	}
	if header.ContentLength() > MaxBodyBytes {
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

func readBody(request *fasthttp.Request, body *bytes.Buffer) *refusal {
	if !request.IsBodyStream() {
		return nil
	}
	body.Grow(max(request.Header.ContentLength(), 0) + bytes.MinRead)
	switch read, err := body.ReadFrom(io.LimitReader(request.BodyStream(), MaxBodyBytes+1)); {
	case err != nil:
		return unreadable(err)
	case read > MaxBodyBytes:
		return tooLarge
	default:
		return nil
	}
}

// unreadable words an error in reading any part of a request.
func unreadable(err error) *refusal {
	switch _, long := errors.AsType[*fasthttp.ErrSmallBuffer](err); {
	case long:
		return longHeaders
	case errors.Is(err, os.ErrDeadlineExceeded):
		return tooSlow
	default:
		return &refusal{http.StatusBadRequest, "the request could not be read: " + text.Clip(err.Error(), maxCause)}
	}
}
