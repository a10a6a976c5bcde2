package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"sync"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
	"github.com/jobgate/jobgate/cmd/jobgate/internal/walk"
)

// readObjects yields every Kubernetes object in the files and folders, in order. It goes on after
// an error, each of which names its file and line.
func readObjects(paths []string, stdin io.Reader) iter.Seq2[manifest.Object, error] {
	return func(yield func(manifest.Object, error) bool) {
		plain := func(file *walk.File) (io.ReadCloser, error) { return open(file.Path, stdin) }
		for r := range readFiles(walk.Files(paths, walk.Options{}), plain, cores(), func(*walk.File, manifest.Entry) struct{} { return struct{}{} }) {
			if r.err != nil && !yield(manifest.Object{}, r.err) || r.object.Kind != "" && !yield(r.object, nil) {
				return
			}
		}
	}
}

func open(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == walk.Stdin {
		return io.NopCloser(stdin), nil
	}
	return os.Open(path)
}

type opener func(*walk.File) (io.ReadCloser, error)

// reading is one of three things: an object and what was made of it, an error, or a skipped path.
type reading[T any] struct {
	file   *walk.File
	object manifest.Object
	value  T
	err    *manifest.Error
	skip   walk.Skip
}

// readFiles parses the files and calls inspect for several objects at once, and yields the results
// in order. Of a file that was merely found, it drops what is none of jobgate's business.
func readFiles[T any](files []walk.File, open opener, workers int, inspect func(*walk.File, manifest.Entry) T) iter.Seq[reading[T]] {
	return func(yield func(reading[T]) bool) {
		collectLessOften()
		said := false
		for readings := range inParallel(workers, partsOf(files, open), func(p part) []reading[T] { return readPart(p, inspect) }) {
			for _, r := range readings {
				// Whether a file is no manifest is known only here, after all its parts.
				if r.skip == walk.NoManifest && said {
					said = false
					continue
				}
				if said = r.skip == "" && r.file.Found; !yield(r) {
					return
				}
			}
		}
	}
}

// part is a document of a file, or with none the file's end.
type part struct {
	file     *walk.File
	document *manifest.Document
	// mentionsWorkload reads the file once more.
	mentionsWorkload func() bool
}

func partsOf(files []walk.File, open opener) iter.Seq[part] {
	return func(yield func(part) bool) {
		for i := range files {
			file := &files[i]
			mentions := sync.OnceValue(func() bool { return mentionsWorkload(file.Path) })
			for document := range documentsOf(file, open) {
				if !yield(part{file, document, mentions}) {
					return
				}
			}
			if (file.Found || file.Skip != "") && !yield(part{file: file}) {
				return
			}
		}
	}
}

func documentsOf(file *walk.File, open opener) iter.Seq[*manifest.Document] {
	return func(yield func(*manifest.Document) bool) {
		if file.Skip != "" {
			return
		}
		var source io.ReadCloser
		err := file.Err
		if err == nil {
			source, err = open(file)
		}
		if err != nil {
			yield(manifest.Failed(&manifest.Error{File: file.Path, Err: err, Relevance: manifest.Relevant}))
			return
		}
		defer source.Close()
		manifest.Split(source, manifest.Source{File: file.Path, Piped: file.Piped})(yield)
	}
}

// withoutPath is for an error that will be shown after its file's name.
func withoutPath(err error) error {
	if pathErr, named := errors.AsType[*fs.PathError](err); named {
		return fmt.Errorf("could not read it: %w", pathErr.Err)
	}
	return err
}

// mentionsWorkload is true for a file that cannot be searched.
func mentionsWorkload(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	mentions, err := manifest.MentionsWorkload(file)
	return mentions || err != nil
}

func readPart[T any](p part, inspect func(*walk.File, manifest.Entry) T) (readings []reading[T]) {
	if p.document == nil {
		return []reading[T]{{file: p.file, skip: cmp.Or(p.file.Skip, walk.NoManifest)}}
	}
	var entries []manifest.Entry
	if err := guarded(p.document, func() { entries = p.document.Read() }); err != nil {
		entries = []manifest.Entry{{Err: err}}
	}
	for _, entry := range entries {
		if p.file.Found && !p.matters(entry) {
			continue
		}
		r := reading[T]{file: p.file, err: entry.Err}
		if r.err == nil {
			r.err = guarded(p.document, func() { r.object, r.value = entry.Object, inspect(p.file, entry) })
		}
		readings = append(readings, r)
	}
	return readings
}

// matters reports whether an entry of a found file is a Kubernetes object, or an error that may hide a workload.
func (p part) matters(entry manifest.Entry) bool {
	if entry.Err == nil {
		return entry.Kind != "" && entry.APIVersion != ""
	}
	return entry.Err.Relevance == manifest.Relevant || entry.Err.Relevance == manifest.Unclear && p.mentionsWorkload()
}

// guarded keeps a bug that one object brings out from costing the results of the others.
func guarded(document *manifest.Document, work func()) (err *manifest.Error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = document.Failure(fmt.Errorf("jobgate failed on this document: %v", cause))
		}
	}()
	work()
	return nil
}
