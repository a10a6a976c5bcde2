package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/walk"
	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// maxReadAhead bounds what is held of a stream that can be read only once.
const maxReadAhead = 32 << 20

var errEmptyPipe = errors.New("it is empty, as when the command that feeds it has failed")

var companionKinds = cluster.CompanionKinds()

// firstPass finds the objects that are applied along with the workloads, wherever in the files they are.
type firstPass struct {
	*target
	stdin io.Reader
	// pipes has the streams that are read ahead.
	pipes      map[*walk.File]*pipe
	companions *cluster.Companions
	notes      []string
}

// pipe is a stream with its start in memory.
type pipe struct {
	io.ReadCloser
	head []byte
	// err is why the head ends, and nil if the stream goes on.
	err error
}

func (p *pipe) Read(into []byte) (n int, err error) {
	switch {
	case len(p.head) > 0:
		n = copy(into, p.head)
		if p.head = p.head[n:]; len(p.head) == 0 {
			p.head = nil
		}
		return n, nil
	case p.err != nil:
		return 0, p.err
	default:
		return p.ReadCloser.Read(into)
	}
}

// mention says what a file may hold, by its text alone.
type mention struct {
	file *walk.File
	// rules hold for a whole namespace, and others count only where a workload names them. ordered is for Helm's and Argo CD's annotations.
	rules, others, ordered bool
}

func (m *mention) scan(document *manifest.Document) {
	for kind := range document.Kinds() {
		m.rules = m.rules || slices.Contains(cluster.RuleKinds, workload.Kind(kind))
		m.others = m.others || slices.Contains(companionKinds, workload.Kind(kind))
	}
	m.ordered = m.ordered || slices.ContainsFunc(cluster.InstallerPrefixes, document.Contains)
}

func newFirstPass(t *target, files []walk.File, stdin io.Reader) *firstPass {
	p := &firstPass{target: t, stdin: stdin, pipes: map[*walk.File]*pipe{}}
	var readable []*walk.File
	for i := range files {
		if file := &files[i]; file.Skip == "" && file.Err == nil && (!file.Piped || p.readAhead(file)) {
			readable = append(readable, file)
		}
	}
	mentions := slices.Collect(inParallel(cores(), slices.Values(readable), func(file *walk.File) mention {
		m := mention{file: file}
		for document := range documentsOf(file, p.peek) {
			m.scan(document)
		}
		return m
	}))
	// With no cluster nothing can be missing, and an object that a workload names matters only if it may be created too late.
	withOthers := t.stored != nil || slices.ContainsFunc(mentions, func(m mention) bool { return m.ordered })
	wanted := func(m mention) bool { return m.rules || m.others && withOthers }
	for _, m := range mentions {
		if piped := p.pipes[m.file]; piped != nil && piped.err == nil && (wanted(m) || t.stored != nil) {
			p.notes = append(p.notes, fmt.Sprintf("The other objects in %s were not taken into account, since it is a stream of more than %d MiB. Save it to a file.", text.Printable(m.file.Path), maxReadAhead>>20))
		}
	}

	var companions []*cluster.Companion
	for found := range inParallel(cores(), p.parts(mentions, wanted), p.read) {
		companions = append(companions, found...)
	}
	p.companions = cluster.NewCompanions(companions, t.stored != nil)
	return p
}

// readAhead is false for a stream that cannot be opened. The check will report that.
func (p *firstPass) readAhead(file *walk.File) bool {
	source, err := open(file.Path, p.stdin)
	if err != nil {
		return false
	}
	head, err := io.ReadAll(io.LimitReader(source, maxReadAhead+1))
	if len(head) == 0 {
		err = cmp.Or(err, errEmptyPipe)
	} else if len(head) <= maxReadAhead {
		err = cmp.Or(err, io.EOF)
	}
	p.pipes[file] = &pipe{source, head, err}
	return true
}

// peek opens a file without using up a stream.
func (p *firstPass) peek(file *walk.File) (io.ReadCloser, error) {
	if piped := p.pipes[file]; piped != nil {
		return io.NopCloser(bytes.NewReader(piped.head)), nil
	}
	return p.open(file)
}

// open gives the whole of a file, for the check.
func (p *firstPass) open(file *walk.File) (io.ReadCloser, error) {
	if piped := p.pipes[file]; piped != nil {
		return piped, nil
	}
	return open(file.Path, p.stdin)
}

// parts yields the documents that are worth parsing twice.
func (p *firstPass) parts(mentions []mention, wanted func(mention) bool) iter.Seq[part] {
	return func(yield func(part) bool) {
		for _, inFile := range mentions {
			if !wanted(inFile) {
				continue
			}
			for document := range documentsOf(inFile.file, p.peek) {
				var m mention
				if m.scan(document); wanted(m) && !yield(part{file: inFile.file, document: document}) {
					return
				}
			}
		}
	}
}

// read leaves errors for the check to report.
func (p *firstPass) read(part part) (found []*cluster.Companion) {
	_ = guarded(part.document, func() {
		for _, entry := range part.document.Read() {
			found = append(found, cluster.CompanionsOf(entry.GroupVersionKind(), cmp.Or(entry.Namespace, p.namespace), entry.Name, entry.JSON, p.origin(part.file))...)
		}
	})
	return found
}

func (p *firstPass) origin(file *walk.File) cluster.Origin {
	if piped := p.pipes[file]; piped != nil {
		return cluster.Origin{File: file.Path, Folder: file.Path, Partial: piped.err == nil}
	}
	return cluster.Origin{File: file.Path, Folder: file.Folder, Kustomized: file.Kustomized}
}

// engineAt returns the engine for a workload in one of the files.
func (p *firstPass) engineAt(file *walk.File, object manifest.Object) *engine.Engine {
	if p.stored == nil && p.companions.Empty() {
		return p.engine
	}
	namespace := cmp.Or(object.Namespace, p.namespace)
	if p.files != nil && !p.files.Covers(namespace) {
		p.unchecked.NoteUncovered(namespace)
	}
	return p.engineFor(p.companions.Viewer(p.origin(file), namespace == "", p.stored), nil)
}
