package webhook

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// tlsListener serves TLS, and makes sure that a client which is cut off learns why.
type tlsListener struct {
	net.Listener
	config *tls.Config
}

func (l tlsListener) Accept() (net.Conn, error) {
	socket, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &connection{Conn: tls.Server(lingering{socket}, l.config)}, nil
}

// connection answers 408 when a request's headers stall, where net/http would only close it.
type connection struct {
	*tls.Conn
	// unanswered is true from a request's first byte until the answer. An idle connection has none.
	unanswered, timedOut atomic.Bool
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.unanswered.Store(true)
	}
	c.timedOut.Store(errors.Is(err, os.ErrDeadlineExceeded))
	return n, err
}

func (c *connection) Write(p []byte) (int, error) {
	// net/http takes a line that the deadline cut short for a malformed one, and closes the connection after this answer.
	if c.unanswered.Load() && c.timedOut.Load() && bytes.HasSuffix(p, []byte("\r\n\r\n400 Bad Request")) {
		return len(p), nil
	}
	c.unanswered.Store(false)
	return c.Conn.Write(p)
}

func (c *connection) Close() error {
	if c.unanswered.Swap(false) && c.timedOut.Load() {
		tooSlow.count()
		// The client may be gone.
		_, _ = io.WriteString(c.Conn, "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n"+tooSlow.cause+"\n")
	}
	return c.Conn.Close()
}

// lingerTime is how long a client that is still sending has to read its refusal.
const lingerTime = 500 * time.Millisecond

// lingering closes late. Closing a socket with unread data resets it, and the answer is lost.
type lingering struct{ net.Conn }

func (c lingering) Close() error {
	closing := time.AfterFunc(lingerTime, func() { c.Conn.Close() })
	go func() {
		// After an error there is no more to wait for either.
		_, _ = io.Copy(io.Discard, c.Conn)
		closing.Reset(0)
	}()
	return nil
}
