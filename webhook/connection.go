package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"time"

	"github.com/valyala/fasthttp"
)

// newAdmissionServer speaks HTTP/1.1 only, so the limit on connections is one on requests too.
func newAdmissionServer(running context.Context, handle fasthttp.RequestHandler, log *slog.Logger) *fasthttp.Server {
	return &fasthttp.Server{
		Handler: func(exchange *fasthttp.RequestCtx) {
			handle(exchange)
			// Clients then move to another replica while this one still answers, and none is cut off at the end.
			if running.Err() != nil {
				exchange.SetConnectionClose()
			}
		},
		// A body is read only once there is room for it.
		StreamRequestBody:            true,
		DisablePreParseMultipartForm: true,
		HeaderReceived:               awaitBody,
		ExpectHandler:                answerExpect,
		ErrorHandler:                 answerUnreadable,

		ReadBufferSize: maxHeaderBytes,
		ReadTimeout:    headerTimeout,
		WriteTimeout:   writeTimeout,
		IdleTimeout:    idleTimeout,

		NoDefaultServerHeader: true,
		SecureErrorLogMessage: true,
		Logger:                slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
}

func awaitBody(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	// Unless a request asks first, fasthttp waits for the start of its body.
	if header.ContentLength() > MaxBodyBytes {
		header.Set(fasthttp.HeaderExpect, "100-continue")
	}
	return fasthttp.RequestConfig{ReadTimeout: readTimeout}
}

func answerExpect(exchange *fasthttp.RequestCtx) (status int) {
	refused := checkHeaders(&exchange.Request.Header)
	if refused == nil {
		return fasthttp.StatusContinue
	}
	refused.send(exchange)
	return refused.status
}

func answerUnreadable(exchange *fasthttp.RequestCtx, err error) {
	if plain, notTLS := errors.AsType[tls.RecordHeaderError](err); notTLS && plain.Conn != nil {
		// The client may be gone.
		_, _ = io.WriteString(plain.Conn, "HTTP/1.0 400 Bad Request\r\n\r\nthis port serves HTTPS, not HTTP\n")
	}
	unreadable(err).send(exchange)
}

// lingerTime is how long a client that is still sending has to read its refusal.
const lingerTime = 500 * time.Millisecond

// lingering closes its connections late. Closing one with unread data resets it, and the answer is lost.
type lingering struct{ net.Listener }

func (l lingering) Accept() (net.Conn, error) {
	connection, err := l.Listener.Accept()
	return lingeringConn{connection}, err
}

type lingeringConn struct{ net.Conn }

func (c lingeringConn) Close() error {
	closing := time.AfterFunc(lingerTime, func() { c.Conn.Close() })
	go func() {
		// Whatever ends it, there is no more to wait for.
		_, _ = io.Copy(io.Discard, c.Conn)
		closing.Reset(0)
	}()
	return nil
}
