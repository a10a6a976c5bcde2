package test

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/jobgate/jobgate/test/testkit"
	"github.com/jobgate/jobgate/webhook"
)

const head = "POST /validate HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n"

// exchange writes requests as they are, all before it reads, and returns the answers as "status body".
func exchange(connection net.Conn, requests string, answers int) (got []string, err error) {
	defer connection.Close()
	if _, err := io.WriteString(connection, requests); err != nil {
		return nil, err
	}
	for reader := bufio.NewReader(connection); len(got) < answers; {
		response, err := http.ReadResponse(reader, nil)
		if err != nil {
			return got, err
		}
		body, err := io.ReadAll(response.Body)
		if response.Body.Close(); err != nil {
			return got, err
		}
		got = append(got, fmt.Sprint(response.StatusCode, " ", string(body)))
	}
	return got, nil
}

func TestEveryRequestOnTheWireGetsItsAnswer(t *testing.T) {
	t.Parallel()
	secret := newSecret(t)
	s := secret.serve()
	review := string(testkit.JSON(t, readCase(t, "clean/privileged").Review(nil)))
	const admitted = `200 {"kind":"AdmissionReview"`
	declared := func(length int) string { return fmt.Sprintf("%sContent-Length: %d\r\n\r\n", head, length) }
	sized := func(body string) string { return declared(len(body)) + body }
	chunked := func(body string) string {
		return fmt.Sprintf("%sTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", head, len(body), body)
	}
	with := func(request, from, to string) string { return strings.Replace(request, from, to, 1) }
	padded := func(size int) string {
		return with(sized(review), "Host: a", "Host: a"+strings.Repeat("a", size-len(declared(len(review)))))
	}
	largest := review + strings.Repeat(" ", webhook.MaxBodyBytes-len(review))

	// These two say nothing until they are closed, by the server and by the client.
	silent, err := tls.Dial("tcp", s.address(), secret.trust())
	testkit.Must(t, err)
	defer silent.Close()
	idle, err := tls.Dial("tcp", s.address(), secret.trust())
	testkit.Must(t, err)
	_, err = exchange(idle, sized(review), 1)
	testkit.Must(t, err)

	var cases sync.WaitGroup
	for name, c := range map[string]struct {
		requests string
		want     []string
	}{
		"two at once":          {sized(review) + chunked(review), []string{admitted, admitted}},
		"HTTP/1.0":             {with(sized(review), "1.1", "1.0"), []string{admitted}},
		"with a query":         {with(sized(review), "/validate", "/validate?timeout=5s"), []string{admitted}},
		"asking first":         {with(sized(review), "Host", "Expect: 100-continue\r\nHost"), []string{"100 ", admitted}},
		"the largest":          {sized(largest), []string{admitted}},
		"too large":            {sized(largest + " "), []string{"413 the body is larger than the limit of 8 MiB"}},
		"too large in chunks":  {chunked(largest + " "), []string{"413 "}},
		"too large, unsent":    {declared(1 << 30), []string{"413 "}},
		"largest in chunks":    {chunked(largest), []string{admitted}},
		"compressed":           {with(sized(review), "Host", "Content-Encoding: gzip\r\nHost"), []string{"415 the body must not be compressed"}},
		"a near path":          {with(sized(review), "/validate", "/./validate"), []string{"404 "}},
		"no body":              {head + "\r\n", []string{"400 the body is not an AdmissionReview: it is empty"}},
		"a broken chunk":       {with(chunked(review), "chunked\r\n\r\n", "chunked\r\n\r\nz"), []string{"400 the request could not be read"}},
		"not HTTP":             {"\x1b[2J\r\n\r\n", []string{"400 400 Bad Request"}},
		"long headers":         {head + "A: " + strings.Repeat("a", 1<<20) + "\r\n\r\n", []string{"431 431 Request Header Fields Too Large"}},
		"headers at the limit": {padded(16 << 10), []string{admitted}},
		"headers past it":      {padded(16<<10 + 1), []string{"431 "}},
		"stalled headers":      {head, []string{"408 "}},
		"stalled in a header":  {head + "Conte", []string{"408 the headers did not arrive"}},
		"stalled in the path":  {"POST /vali", []string{"408 the headers did not arrive"}},
		"a stalled body":       {declared(100) + "{", []string{"408 "}},
		"stalled later on":     {declared(60_000) + strings.Repeat(" ", 30_000), []string{"408 "}},
		"after refusals": {
			with(sized(review), "/validate", "/") + with(sized(review), "POST", "PUT") + with(sized(review), "application/json", "multipart/form-data; boundary=a") + sized(review),
			[]string{"404 the paths are", "405 ", "415 ", admitted},
		},
	} {
		connection, err := tls.Dial("tcp", s.address(), secret.trust())
		testkit.Must(t, err)
		cases.Go(func() {
			got, err := exchange(connection, c.requests, len(c.want))
			for i, want := range c.want {
				if err != nil || !strings.HasPrefix(got[i], want) || strings.Contains(got[i], "\x1b") {
					t.Errorf("%s: got %q and error %v, want %q", name, got, err, c.want)
					return
				}
			}
		})
	}
	cases.Wait()
	if said, _ := io.ReadAll(silent); len(said) > 0 {
		t.Errorf("a connection without a request got %q", said)
	}

	plain, err := net.Dial("tcp", s.address())
	testkit.Must(t, err)
	if got, err := exchange(plain, sized(review), 1); err != nil || !strings.HasPrefix(got[0], "400 Client sent an HTTP request to an HTTPS server") {
		t.Errorf("without TLS: got %q and error %v", got, err)
	}
	if _, metrics := get(s.status + "/metrics"); !strings.Contains(metrics, `jobgate_requests_refused_total{code="413"} 3`) ||
		!strings.Contains(metrics, `jobgate_requests_refused_total{code="408"} 5`) {
		t.Errorf("the refusals should be counted: %s", metrics)
	}
}

func TestOnlyHTTP1IsOffered(t *testing.T) {
	secret := newSecret(t)
	config := secret.trust()
	config.NextProtos = []string{"h2", "http/1.1"}
	connection, err := tls.Dial("tcp", secret.serve().address(), config)
	testkit.Must(t, err)
	defer connection.Close()
	if protocol := connection.ConnectionState().NegotiatedProtocol; protocol == "h2" {
		t.Errorf("got %s, which the limit on connections does not bound", protocol)
	}
}

func TestSmallUploadsInChunksTakeNoRoomFromOthers(t *testing.T) {
	secret := newSecret(t)
	s := secret.serve()
	for range 20 {
		paused, err := tls.Dial("tcp", s.address(), secret.trust())
		testkit.Must(t, err)
		defer paused.Close()
		_, err = io.WriteString(paused, head+"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n")
		testkit.Must(t, err)
	}
	large := append(testkit.JSON(t, readCase(t, "clean/privileged").Review(nil)), strings.Repeat(" ", 1<<20)...)
	testkit.Must(t, post(&http.Client{Transport: &http.Transport{TLSClientConfig: secret.trust()}}, s.url+"/validate", large))
}

// The API server's client reads while it still writes, and a reset would cost it the answer.
func TestARefusalReachesAClientThatIsStillSending(t *testing.T) {
	body := bytes.Repeat([]byte(" "), 2*webhook.MaxBodyBytes)
	for range 10 {
		if err := post(cluster.https, cluster.jobgate.url+"/validate", body); !strings.HasPrefix(fmt.Sprint(err), "413 ") {
			t.Fatalf("got %v", err)
		}
	}
}
