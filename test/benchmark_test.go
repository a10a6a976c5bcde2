package test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"testing"

	"github.com/prometheus/procfs"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/jobgate/jobgate/internal/testkit"
)

const clientsPerCore = 4

type call struct {
	path string
	body []byte
}

// BenchmarkAdmission reports each server's own CPU time, from /proc, for all the calls that one
// creation costs it. jobgate gets three: JobSet's defaults make the API server call /mutate again.
func BenchmarkAdmission(b *testing.B) {
	n := newNamespace(b, enforce)
	for _, size := range testkit.Sizes(b) {
		a := n.create(size.Manifest, client.DryRunAll)
		if a.err != nil || len(a.warnings) > 0 {
			b.Fatal(a.err, a.warnings)
		}
		// The object as the first webhook sees it, and as the last does.
		review := func(object []byte) []byte { return testkit.JSON(b, testkit.Parse(b, string(object)).Review(nil)) }
		metadata := testkit.JSON(b, []testkit.Node{{"op": "add", "path": "/metadata/managedFields", "value": a.object.GetManagedFields()}})
		first, last := review(testkit.Apply(b, size.Manifest, metadata)), review(testkit.JSON(b, a.object))

		b.Run("jobgate/"+size.Name, func(b *testing.B) {
			cluster.jobgate.measure(b, call{"/mutate", first}, call{"/mutate", last}, call{"/validate", last})
		})
		b.Run("jobset/"+size.Name, func(b *testing.B) {
			cluster.jobSet.measure(b, call{"/mutate-jobset-x-k8s-io-v1alpha2-jobset", first}, call{"/validate-jobset-x-k8s-io-v1alpha2-jobset", last})
		})
	}
}

func (s *server) measure(b *testing.B, calls ...call) {
	for _, c := range calls {
		if response := s.post(b, c.path, c.body); !response.Allowed {
			b.Fatal(response.Result)
		}
	}
	before := s.stat(b)
	// CPU matters under load. One request at a time would mostly measure threads waking up.
	b.SetParallelism(clientsPerCore)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			for _, c := range calls {
				if err := s.send(c); err != nil {
					b.Error(err)
					return
				}
			}
		}
	})
	after := s.stat(b)
	b.ReportMetric((after.CPUTime()-before.CPUTime())*1e6/float64(b.N), "cpu-µs/op")
	b.ReportMetric(float64(after.ResidentMemory())/(1<<20), "resident-MiB")
}

func (s *server) send(c call) error {
	response, err := cluster.https.Post(s.url+c.path, "application/json", bytes.NewReader(c.body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

func (s *server) stat(b *testing.B) procfs.ProcStat {
	process, err := procfs.NewProc(s.process.Process.Pid)
	testkit.Must(b, err)
	stat, err := process.Stat()
	testkit.Must(b, err)
	return stat
}

// BenchmarkCommands times whole processes, start-up included.
func BenchmarkCommands(b *testing.B) {
	for _, command := range []string{"review", "check"} {
		for _, size := range testkit.Sizes(b) {
			b.Run(command+"/"+size.Name, func(b *testing.B) {
				for b.Loop() {
					process := exec.Command(cluster.path("jobgate"), command, "-")
					process.Stdin = bytes.NewReader(size.Manifest)
					testkit.Must(b, process.Run())
				}
			})
		}
	}
}
