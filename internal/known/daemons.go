// Package known holds facts about other tools: their images, programs, labels, annotations and resource names.
// A comment on each row gives its source.
package known

import (
	"regexp"
	"slices"
	"strings"
)

// Daemon is a helper that people run beside their work, and that runs until it is stopped.
type Daemon struct {
	Name string
	// Images holds the last part of each of its repositories, which a mirror keeps.
	Images []string
	// Programs holds the names of its binary.
	Programs []string
	// Operands is true if its args may start with something other than a flag.
	Operands bool
}

// Daemons lists those that are reported to keep Jobs from completing.
var Daemons = []Daemon{
	// github.com/GoogleCloudPlatform/cloud-sql-proxy/issues/128, 262 and 1941
	{"the Cloud SQL Proxy", []string{"cloud-sql-proxy", "cloudsql-proxy", "gce-proxy"}, []string{"cloud-sql-proxy", "cloud_sql_proxy"}, true},
	// github.com/GoogleCloudPlatform/alloydb-auth-proxy/issues/683
	{"the AlloyDB Auth Proxy", []string{"alloydb-auth-proxy"}, []string{"alloydb-auth-proxy"}, true},
	// github.com/kubernetes/kubernetes/issues/25908. istioctl kube-inject writes it into a manifest.
	{"Istio's proxy", []string{"proxyv2"}, nil, true},
	// github.com/kubernetes/kubernetes/issues/64056 and 139368
	{"Fluentd", []string{"fluentd"}, []string{"fluentd"}, false},
	// github.com/SREGym/SREGym/pull/814, which names both this and the next
	{"Fluent Bit", []string{"fluent-bit", "aws-for-fluent-bit"}, []string{"fluent-bit"}, false},
	{
		"the OpenTelemetry Collector",
		[]string{"opentelemetry-collector", "opentelemetry-collector-contrib", "opentelemetry-collector-k8s"},
		[]string{"otelcol", "otelcol-contrib", "otelcol-k8s"},
		false,
	},
}

// oneShot holds the arguments with which a daemon does one thing and exits.
var oneShot = []string{"-h", "-help", "--help", "help", "-v", "-version", "--version", "version", "--dry-run", "validate", "wait", "shutdown", "istio-iptables"}

// Stays reports whether the daemon keeps running when it gets these arguments.
func (d Daemon) Stays(args []string) bool {
	return (d.Operands || len(args) == 0 || strings.HasPrefix(args[0], "-")) &&
		!slices.ContainsFunc(args, func(arg string) bool {
			return slices.Contains(oneShot, arg) || strings.Contains(strings.ToLower(arg), "exit_on_eof")
		})
}

// DaemonOf returns the daemon whose binary has this name.
func DaemonOf(program string) (Daemon, bool) {
	for _, d := range Daemons {
		if slices.Contains(d.Programs, program) {
			return d, true
		}
	}
	return Daemon{}, false
}

// QuitSigns holds, in lower case, what shows in a command or a variable when something stops a helper.
var QuitSigns = []string{
	"quit",            // /quitquitquit of the Cloud SQL Proxy and of Istio, and /agent/v1/quit of Vault's agent
	"shutdown",        // Linkerd's /shutdown, and linkerd-await --shutdown
	"kill",            // kill, pkill and killall
	"kubexit",         // github.com/karlkfi/kubexit
	"scuttle",         // a wrapper that stops Istio's proxy
	"envoy-preflight", // another such wrapper
	"kubectl delete",
}

// NoQuitSign matches the ordinary words, in lower case, that only contain one of the signs.
var NoQuitSign = regexp.MustCompile(`(^|[^a-z])(skill|quite([^a-z]|$))|mosquit|ubiquit|equit(y|ies|able)|acquit`)

// Injector adds a container to each pod that asks for it.
type Injector struct {
	Name string
	// Triggers are the annotations, any of which gives a regular container if it has the value When.
	Triggers []string
	When     bool
	// Unless are the labels and annotations with which there is no such container, or it may exit. An empty value stands for any.
	Unless map[string]string
	Remedy string
}

// Injectors lists those whose container outlives the work. The meshes inject native sidecars by default, so only
// a pod that opts out of that is sure to hang.
var Injectors = []Injector{
	// developer.hashicorp.com/vault/docs/platform/k8s/injector/annotations, and github.com/hashicorp/vault-k8s/issues/120 and 133
	{
		Name: "Vault's agent", Triggers: []string{"vault.hashicorp.com/agent-inject"}, When: true,
		Unless: map[string]string{
			"vault.hashicorp.com/agent-pre-populate-only": "true",
			"vault.hashicorp.com/agent-enable-quit":       "true",
			"vault.hashicorp.com/agent-native-sidecar":    "true",
			"vault.hashicorp.com/agent-inject-status":     "injected",
			"vault.hashicorp.com/agent-configmap":         "",
			"vault.hashicorp.com/agent-json-patch":        "",
		},
		Remedy: `Add the pod annotation vault.hashicorp.com/agent-pre-populate-only: "true"`,
	},
	// github.com/istio/istio/discussions/61963. Native sidecars are the default from Istio 1.27.
	{
		Name: "Istio's proxy", Triggers: []string{"sidecar.istio.io/nativeSidecar"},
		Unless: map[string]string{"sidecar.istio.io/inject": "false"},
		Remedy: `Set this to "true", for a native sidecar`,
	},
	// github.com/linkerd/linkerd2/pull/15267. Native sidecars are the default from Linkerd 2.20.
	{
		Name: "Linkerd's proxy",
		Triggers: []string{
			"config.linkerd.io/proxy-enable-native-sidecar",
			"config.beta.linkerd.io/proxy-enable-native-sidecar",
			"config.alpha.linkerd.io/proxy-enable-native-sidecar",
		},
		Unless: map[string]string{"linkerd.io/inject": "disabled"},
		Remedy: `Set this to "true", for a native sidecar`,
	},
}
