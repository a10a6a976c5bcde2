// Package walk turns the paths of a command line into the files to read. It knows what a repository
// holds besides manifests: hidden folders, Helm's templates and kustomize's patches.
package walk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

var extensions = []string{".yaml", ".yml", ".json"}

// Skip is a reason not to read a file or a folder.
type Skip string

// The reasons.
const (
	Excluded     Skip = "excluded"
	Hidden       Skip = "a hidden folder"
	HelmTemplate Skip = "a Helm template"
	HelmValues   Skip = "a Helm chart's values"
	Patch        Skip = "a kustomize patch"
	NotRegular   Skip = "not a regular file"
	// NoManifest is for the caller to find out, by reading the file.
	NoManifest Skip = "not a Kubernetes manifest"
)

// File is a file to read, unless it has a Skip or an Err. With one of those it may be a folder.
type File struct {
	Path string
	// Found is true for a file that nobody has said is a manifest.
	Found bool
	// Piped is true for what can be read only once, such as standard input.
	Piped bool
	Skip  Skip
	// Builder is the folder of the chart or the kustomization that a template or a patch belongs to.
	// It is empty for a kustomize component, which cannot be built by itself.
	Builder string
	// Folder has the files that are applied together: it is that of the nearest kustomization above, or else the file's own.
	Folder     string
	Kustomized bool
	Err        error

	// real is the absolute path, with no symbolic link in it.
	real string
}

// Options adjust a walk.
type Options struct {
	Exclude Patterns
	// NamedAsFound treats the named files like those in a folder.
	NamedAsFound bool
}

// Files replaces each folder with the .yaml, .yml and .json files below it, in the order of their
// names. It follows symbolic links, after all else in the folder, and finds no file twice.
func Files(paths []string, options Options) []File {
	w := walker{Options: options, seen: map[string]bool{}}
	for _, path := range paths {
		w.named(path)
	}
	unparsed := assignFolders(w.files)
	markUnbuilt(w.files, unparsed)
	return w.files
}

type walker struct {
	Options
	files []File
	// seen holds real paths.
	seen  map[string]bool
	links []node
}

// node is a file or a folder on the way.
type node struct {
	path, real string
	// relative is the path that patterns are matched with.
	relative string
}

func (n node) child(name string) node {
	return node{filepath.Join(n.path, name), filepath.Join(n.real, name), filepath.Join(n.relative, name)}
}

func (w *walker) named(path string) {
	if path == Stdin {
		w.files = append(w.files, File{Path: path, Piped: true})
		return
	}
	info, err := os.Stat(path)
	isDir := err == nil && info.IsDir()
	root := node{path, realPath(path), patternPath(path, isDir)}
	switch {
	case w.Exclude.coverPath(root.relative, isDir):
		w.files = append(w.files, File{Path: path, Skip: Excluded})
	case err != nil:
		// Opening it will give the cause.
		w.files = append(w.files, File{Path: path})
	case isDir:
		for w.folder(root); len(w.links) > 0; w.links = w.links[1:] {
			w.follow(w.links[0], root)
		}
	default:
		regular := info.Mode().IsRegular()
		w.files, w.seen[root.real] = append(w.files, File{Path: path, Found: w.NamedAsFound && regular, Piped: !regular, real: root.real}), true
	}
}

func (w *walker) folder(dir node) {
	if w.seen[dir.real] {
		return
	}
	w.seen[dir.real] = true
	entries, err := os.ReadDir(dir.path)
	if err != nil {
		w.files = append(w.files, File{Path: dir.path, Err: err})
	}
	for _, entry := range entries {
		if n := dir.child(entry.Name()); entry.Type() == fs.ModeSymlink {
			w.links = append(w.links, n)
		} else {
			w.found(n, entry.Type(), nil)
		}
	}
}

// follow passes over a link to a folder above the root, which would lead out to all that is beside it.
func (w *walker) follow(link, root node) {
	info, err := os.Stat(link.path)
	if err != nil {
		w.found(link, 0, err)
		return
	}
	link.real = realPath(link.path)
	if down, err := filepath.Rel(link.real, root.real); err != nil || !filepath.IsLocal(down) {
		w.found(link, info.Mode().Type(), nil)
	}
}

// found takes the error of a link that leads nowhere.
func (w *walker) found(n node, mode fs.FileMode, err error) {
	name := filepath.Base(n.path)
	if name == ".git" || w.seen[n.real] || !mode.IsDir() && !slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
		return
	}
	file := File{Path: n.path, Found: true, real: n.real}
	switch excluded, matched := w.Exclude.match(n.relative, mode.IsDir()); {
	case excluded:
		file.Skip = Excluded
	case mode.IsDir() && name[0] == '.' && !matched:
		file.Skip = Hidden
	case mode.IsDir():
		w.folder(n)
		return
	case !mode.IsRegular():
		file.Skip = NotRegular
	default:
		file.Err, w.seen[n.real] = err, true
	}
	w.files = append(w.files, file)
}

// realPath resolves as much of a path as it can.
func realPath(path string) string {
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		// Join would drop a ".." before the links in front of it are resolved.
		path = dir + string(filepath.Separator) + path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// patternPath is a named path from the working directory. A folder outside that is its own top.
func patternPath(path string, isDir bool) string {
	if dir, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		path, _ = filepath.Rel(dir, path)
	}
	switch {
	case filepath.IsLocal(path):
		return filepath.Clean(path)
	case isDir:
		return "."
	default:
		return filepath.Base(path)
	}
}
