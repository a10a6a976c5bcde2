package walk

import (
	"bytes"
	"encoding/json/v2"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/jobgate/jobgate/cmd/jobgate/internal/manifest"
)

// markUnbuilt skips the found files that only Helm or kustomize can make objects of. It goes by the
// chart or the kustomization, since a patch on its own looks just like a broken Job.
func markUnbuilt(files []File, unparsed []kustomization) {
	if !slices.ContainsFunc(files, func(file File) bool { return file.Found }) {
		return
	}
	k := kustomizations{patches: map[string]string{}, resources: map[string]bool{}}
	for _, each := range unparsed {
		k.read(each.dir, each.content)
	}
	for i := range files {
		file := &files[i]
		if !file.Found || file.Skip != "" || file.Err != nil {
			continue
		}
		if builder, isPatch := k.patches[file.real]; isPatch && !k.resources[file.real] {
			file.Skip, file.Builder = Patch, builder
		} else if chart := chartOfTemplate(file.real); chart != "" {
			file.Skip, file.Builder = HelmTemplate, shortPath(chart)
		} else if strings.HasPrefix(filepath.Base(file.real), "values") && isChart(filepath.Dir(file.real)) {
			file.Skip = HelmValues
		}
	}
}

// above yields the folders that an absolute path is in, from the nearest up.
func above(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := filepath.Dir(path); dir != path && yield(dir); {
			path, dir = dir, filepath.Dir(dir)
		}
	}
}

// shortPath writes a real path from the working directory, if it is below that.
func shortPath(path string) string {
	if relative, err := filepath.Rel(realPath("."), path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func isChart(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil
}

// chartOfTemplate returns the chart that renders a file. A file with no {{ is a manifest as it stands.
func chartOfTemplate(path string) (chart string) {
	for dir := range above(path) {
		// A subchart is rendered with its parent.
		holds := filepath.Base(dir) == "templates" && chart == "" || filepath.Base(dir) == "charts" && dir == filepath.Dir(chart)
		if holds && isChart(filepath.Dir(dir)) {
			chart = filepath.Dir(dir)
		}
	}
	if chart == "" || !bytes.Contains(contentOf(path), []byte("{{")) {
		return ""
	}
	return chart
}

// kustomizations holds what they list, by real path.
type kustomizations struct {
	// patches gives the Builder of each patch.
	patches   map[string]string
	resources map[string]bool
}

// read takes nothing from a kustomization that it cannot parse. Its patches are then checked like any file.
func (k kustomizations) read(dir string, content []byte) {
	var listed struct {
		Kind         string   `json:"kind"`
		Resources    []string `json:"resources"`
		Transformers []string `json:"transformers"`
		// A patch is a path, or a mapping that may have one.
		Patches        []any `json:"patches"`
		StrategicMerge []any `json:"patchesStrategicMerge"`
	}
	if yaml.Unmarshal(content, &listed) != nil {
		return
	}
	for _, resource := range listed.Resources {
		k.resources[realPath(filepath.Join(dir, resource))] = true
	}
	var patches []string
	for _, patch := range append(listed.Patches, listed.StrategicMerge...) {
		if mapping, isMapping := patch.(map[string]any); isMapping {
			patch = mapping["path"]
		}
		if file, isPath := patch.(string); isPath {
			patches = append(patches, file)
		}
	}
	for _, file := range listed.Transformers {
		patches = append(patches, transformerPatches(filepath.Join(dir, file))...)
	}
	builder := shortPath(dir)
	if listed.Kind == "Component" {
		builder = ""
	}
	for _, patch := range patches {
		k.patches[realPath(filepath.Join(dir, patch))] = builder
	}
}

// transformerPatches returns the paths that the patch transformers in a file name.
func transformerPatches(path string) (patches []string) {
	for document := range manifest.Split(bytes.NewReader(contentOf(path)), manifest.Source{}) {
		for _, entry := range document.Read() {
			var named struct {
				Path  string   `json:"path"`
				Paths []string `json:"paths"`
			}
			if strings.HasPrefix(entry.Kind, "Patch") && json.Unmarshal(entry.JSON, &named) == nil {
				patches = append(append(patches, named.Paths...), named.Path)
			}
		}
	}
	return patches
}

// contentOf returns nil for anything but a regular file that can be read.
func contentOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(path)
	return content
}
