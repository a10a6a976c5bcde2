package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/report"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/walk"
	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/text"
)

// maxFixBytes bounds a file for --fix, which holds it in memory.
const maxFixBytes = 64 << 20

// leftAlone is a reason why --fix does not write to a file.
type leftAlone string

func (reason leftAlone) Error() string { return "--fix left this file alone: " + string(reason) }

const readOnly leftAlone = "it is read-only"

var errMayBePatched = errors.New("--fix did not write completions: a kustomize overlay may change parallelism, and would then need its own")

// fix writes the pending repairs into the files.
func (c *checkRun) fix(files []walk.File) {
	collectLessOften()
	c.unfixable = map[string]error{}
	for _, file := range files {
		if file.Skip != "" || file.Err != nil {
			continue
		}
		count, err := c.fixFile(file.Path, file.Kustomized)
		if _, untouched := errors.AsType[leftAlone](err); untouched {
			c.unfixable[file.Path] = err
		} else if err != nil {
			c.reportError(&manifest.Error{File: file.Path, Err: fmt.Errorf("--fix could not write it: %s", err.Error())})
		} else {
			c.summary.Fixed += count
		}
	}
}

// reportUnfixable says once, at a file's first pending repair, why --fix did not write it.
func (c *checkRun) reportUnfixable(path string) {
	if reason := c.unfixable[path]; reason != nil {
		delete(c.unfixable, path)
		c.report(report.Row{File: path, Level: report.Warn, Message: text.Printable(reason.Error()) + "."})
	}
}

// fixFile returns the number of repairs. A file that it cannot read is for the check to report.
func (c *checkRun) fixFile(path string, kustomized bool) (int, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFixBytes {
		return 0, leftAlone(fmt.Sprintf("it is not a regular file of at most %d MiB", maxFixBytes>>20))
	}
	// Opening the file is no test of this for root.
	if info.Mode()&0o222 == 0 {
		return 0, readOnly
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return 0, leftAlone(withoutPath(err).Error())
	}
	fixed, count := manifest.Fix(content, func(entry manifest.Entry) []defaulting.Change {
		return slices.DeleteFunc(c.engine.Fixes(entry.Workload, entry.JSON), func(change defaulting.Change) bool {
			if entry.Ignores(change.Repair.ID, change.Path) {
				return true
			}
			if kustomized && change.Repair == defaulting.Completions {
				c.unfixable[path] = errMayBePatched
				return true
			}
			return false
		})
	})
	if count == 0 {
		return 0, nil
	}
	return count, rewrite(path, content, fixed)
}

// rewrite writes into the file itself, which keeps its owner, links and attributes and needs no
// temporary file. If that fails, as on a full disk, it puts the old content back.
func rewrite(path string, old, content []byte) error {
	if current, err := os.ReadFile(path); err != nil || !bytes.Equal(current, old) {
		return leftAlone("something else changed it meanwhile")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return readOnly
	} else if err != nil {
		return err
	}
	defer file.Close()
	defer holdSignals()()
	if err = overwrite(file, content); err != nil {
		return errors.Join(err, overwrite(file, old))
	}
	return nil
}

// overwrite truncates last, so that the room for the old content is never given up before the new is written.
func overwrite(file *os.File, content []byte) error {
	if _, err := file.WriteAt(content, 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(content))), file.Sync())
}

// holdSignals puts off an interruption until release is called.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return func() {
		if signal.Stop(held); len(held) == 0 {
			return
		}
		// Windows cannot send the signal again.
		if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(<-held) != nil {
			os.Exit(exitError)
		}
	}
}
