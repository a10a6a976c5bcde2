package apiserver

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Kubernetes' validation has its own names for some fields.
var manifestNames = strings.NewReplacer(
	"template.labels", "template.metadata.labels",
	"template.annotations", "template.metadata.annotations",
	".resources[storage]", ".resources.requests[storage]",
	".spec.HostIPC", ".spec.hostIPC",
	".spec.HostPID", ".spec.hostPID",
	".spec.deprecatedServiceAccount", ".spec.serviceAccount",
	"].cephFS", "].cephfs",
	"].downwarAPI", "].downwardAPI",
	"].persistentDisk", "].gcePersistentDisk",
	".iscsi.initiatorname", ".iscsi.initiatorName",
	".iscsi.targetportal", ".iscsi.targetPortal",
	".csi.name", ".csi.nodePublishSecretRef.name",
	".projected.path", ".projected.sources.serviceAccountToken.path",
	".{topologyKey, whenUnsatisfiable}", "",
	".downwardAPI.path", ".downwardAPI.items.path",
	".downwardAPI.mode", ".downwardAPI.items.mode",
	".downwardAPI.fieldRef", ".downwardAPI.items.fieldRef",
	".downwardAPI.resourceFieldRef", ".downwardAPI.items.resourceFieldRef",
)

// It also puts the parts of some paths in another order.
var manifestOrders = []struct {
	suffix   string
	pattern  *regexp.Regexp
	template string
}{
	{".limits", regexp.MustCompile(`\.resources\.(containers\[\d+\])(\[.*\])\.limits$`), ".$1.resources.limits$2"},
	{".namespace", regexp.MustCompile(`(DuringExecution\[\d+\](\.podAffinityTerm)?\.namespace)$`), "${1}s"},
}

// maxSearched bounds the list items that one object's faults may search.
const maxSearched = 1 << 16

// locator turns the paths in Kubernetes' errors into paths in the manifest.
type locator struct {
	object   runtime.Object
	document map[string]any
	searched int
}

// unindexed finds the lists whose index Kubernetes leaves out.
var unindexed = regexp.MustCompile(`\.(volumeMounts|items|sources)\.`)

func (l *locator) locate(err *field.Error) string {
	path := "." + manifestNames.Replace(err.Field)
	for _, order := range manifestOrders {
		if strings.HasSuffix(path, order.suffix) {
			path = order.pattern.ReplaceAllString(path, order.template)
		}
	}
	if !unindexed.MatchString(path) {
		return path[1:]
	}
	if l.document == nil {
		var convertErr error
		l.document, convertErr = runtime.DefaultUnstructuredConverter.ToUnstructured(l.object)
		utilruntime.Must(convertErr)
	}
	value, _ := scalar(err.BadValue)
	path, _ = l.follow(l.document, path, value)
	return path[1:]
}

// follow walks path down from node and supplies the list indexes that Kubernetes leaves out, as in
// volumeMounts.subPath. It reports whether the path ends at want, or at anything if want is empty.
func (l *locator) follow(node any, path, want string) (located string, found bool) {
	if path == "" {
		value, _ := scalar(node)
		return "", node != nil && (want == "" || value == want)
	}
	key, step := firstStep(path)
	var next any
	switch node := node.(type) {
	case map[string]any:
		next = node[key]
	case []any:
		if step[0] == '.' {
			return l.search(node, path, want)
		}
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(node) {
			next = node[i]
		}
	}
	rest, found := l.follow(next, path[len(step):], want)
	return step + rest, found
}

// search finds the item that path is about: the one with the value, or else the only one with the
// field. Failing that, the list itself is the closest true path.
func (l *locator) search(list []any, path, want string) (located string, found bool) {
	var candidates []string
	for i, item := range list {
		if l.searched++; l.searched > maxSearched {
			return "", false
		}
		if rest, found := l.follow(item, path, want); found && want != "" {
			return fmt.Sprintf("[%d]%s", i, rest), true
		}
		if rest, found := l.follow(item, path, ""); found || len(list) == 1 {
			candidates = append(candidates, fmt.Sprintf("[%d]%s", i, rest))
		}
	}
	if len(candidates) == 1 {
		return candidates[0], want == ""
	}
	return "", false
}

// firstStep splits ".name" or "[key]" off a path.
func firstStep(path string) (key, step string) {
	if path[0] == '[' {
		key, _, _ = strings.Cut(path[1:], "]")
		return key, path[:min(len(key)+2, len(path))]
	}
	end := len(path)
	if i := strings.IndexAny(path[1:], ".["); i >= 0 {
		end = i + 1
	}
	return path[1:end], path[:end]
}
