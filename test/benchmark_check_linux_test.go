package test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"sigs.k8s.io/yaml"

	"github.com/jobgate/jobgate/internal/testkit"
)

// BenchmarkCheck times whole processes, start-up included.
func BenchmarkCheck(b *testing.B) {
	const manifests = 10_000
	typical, err := yaml.JSONToYAML(testkit.Sizes(b)[1].Manifest)
	testkit.Must(b, err)
	// Every other manifest of the mix is a typical JobSet, and the rest are the cases, with their findings.
	cases := testkit.Fixtures(b, "testdata/cases/*/*.yaml")
	dir := b.TempDir()
	testkit.Must(b, os.Mkdir(dir+"/files", 0o700))
	var mixed, jobSets [][]byte
	for i := range manifests {
		jobSet := bytes.ReplaceAll(typical, []byte("/checkpoints/"), fmt.Appendf(nil, "/%d/", i))
		jobSets, mixed = append(jobSets, jobSet), append(mixed, [][]byte{jobSet, []byte(cases[i/2%len(cases)].Source)}[i%2])
		testkit.Must(b, os.WriteFile(fmt.Sprintf("%s/files/%d.yaml", dir, i), mixed[i], 0o600))
	}

	rows := table("jobgate check, on all cores.", "input, manifests, ms, a second, peak MiB")
	for _, input := range []struct {
		name      string
		documents [][]byte
	}{{"one", jobSets[:1]}, {"typical", jobSets[:manifests/5]}, {"mixed-short", mixed[:manifests/10]}, {"mixed", mixed}, {"files", mixed}} {
		path := filepath.Join(dir, input.name)
		if input.name != "files" {
			testkit.Must(b, os.WriteFile(path, bytes.Join(input.documents, []byte("---\n")), 0o600))
		}
		var took []float64
		var peak uint64
		for range max(1, 10/len(input.documents)) {
			start, command := time.Now(), exec.Command(cluster.path("jobgate"), "check", path)
			testkit.Must(b, command.Start())
			done := make(chan struct{})
			go func() {
				_ = command.Wait() // Findings make it exit with 1.
				close(done)
			}()
			for running := true; running; {
				select {
				case <-done:
					running = false
				case <-time.After(20 * time.Millisecond):
					process, _ := procfs.NewProc(command.Process.Pid)
					status, _ := process.NewStatus()
					peak = max(peak, status.VmHWM)
				}
			}
			if took = append(took, time.Since(start).Seconds()); command.ProcessState.ExitCode() > 1 {
				b.Fatalf("%s could not be read", input.name)
			}
		}
		seconds := quantile(took, 0.5)
		fmt.Fprintf(rows, "%s\t%d\t%.0f\t%.0f\t%d\t\n", input.name, len(input.documents), seconds*1e3, float64(len(input.documents))/seconds, peak/mebibyte)
	}
	testkit.Must(b, rows.Flush())
}
