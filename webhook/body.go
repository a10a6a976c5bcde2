package webhook

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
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
	if encoding := header.ContentEncoding(); len(encoding) > 0 && !bytes.EqualFold(encoding, []byte("identity")) {
		return &refusal{http.StatusUnsupportedMediaType, "the body must not be compressed, but its Content-Encoding is " + text.Quote(string(encoding))}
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

// readUpTo reads on until the body ends, or until it has size bytes.
func readUpTo(size int, request *fasthttp.Request, body *bytes.Buffer) *refusal {
	if !request.IsBodyStream() {
		return nil
	}
	body.Grow(max(request.Header.ContentLength(), 0) + bytes.MinRead)
	switch _, err := body.ReadFrom(io.LimitReader(request.BodyStream(), int64(size-body.Len()))); {
	case err != nil:
		return unreadable(err)
	case body.Len() > MaxBodyBytes:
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
		cause, _, _ := strings.Cut(err.Error(), ": buffer size=")
		return &refusal{http.StatusBadRequest, "the request could not be read: " + text.Clip(cause, maxCause)}
	}
}
