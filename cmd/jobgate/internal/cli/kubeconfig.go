package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // kubectl's auth providers, which a kubeconfig may name
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/jobgate/jobgate/cluster"
)

const (
	// dialTimeout ends the wait for an address where nothing answers.
	dialTimeout = 5 * time.Second
	// defaultRequestTimeout leaves time for a login in the browser, and for the slowest webhook.
	defaultRequestTimeout = time.Minute
)

// shownKubectlFlags have a line in the help. kubectl's other flags work too, and would bury the command's own.
var shownKubectlFlags = map[string]string{
	clientcmd.FlagContext:     "the kubeconfig's context `NAME`",
	clientcmd.FlagNamespace:   "the `NAMESPACE` (default: the context's)",
	clientcmd.FlagImpersonate: "the `USER` to impersonate",
	clientcmd.FlagTimeout:     "the `TIME` to wait for each request, such as 10s",
}

var errNoKubeconfig = errors.New("no cluster is configured: give --kubeconfig, set KUBECONFIG, or choose a context in ~/.kube/config")

// kubeconfig holds kubectl's flags for reaching a cluster.
type kubeconfig struct {
	flags         *pflag.FlagSet
	rules         *clientcmd.ClientConfigLoadingRules
	overrides     clientcmd.ConfigOverrides
	allNamespaces bool
}

// kubeconfigFlags adds kubectl's flags, except --cluster, which has another meaning in jobgate.
func kubeconfigFlags(cmd *cobra.Command) *kubeconfig {
	k := &kubeconfig{flags: pflag.NewFlagSet("kubectl", pflag.ContinueOnError), rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	// Migration would write to ~/.kube, and the warning would repeat errNoKubeconfig.
	k.rules.MigrationRules, k.rules.WarnIfAllMissing = nil, false

	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ContextOverrideFlags.ClusterName.LongName = ""
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&k.overrides, k.flags, names)
	k.flags.VisitAll(func(flag *pflag.Flag) {
		flag.Usage = shownKubectlFlags[flag.Name]
		flag.Hidden = flag.Usage == ""
	})
	k.flags.Lookup(clientcmd.FlagTimeout).DefValue = defaultRequestTimeout.String()
	k.flags.StringVar(&k.rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "the kubeconfig `FILE`")
	k.flags.BoolVarP(&k.allNamespaces, "all-namespaces", "A", false, "read all namespaces")
	cmd.Flags().AddFlagSet(k.flags)
	return k
}

// scoped reports whether -n or -A was given.
func (k *kubeconfig) scoped() bool {
	return k.allNamespaces || k.overrides.Context.Namespace != ""
}

// restConfig returns the cluster's address and credentials, and the namespace, which is empty with -A.
// Unlike kubectl, it never falls back to localhost:8080.
func (k *kubeconfig) restConfig() (config *rest.Config, namespace string, err error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(k.rules, &k.overrides)
	config, err = loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errNoKubeconfig
	}
	if err == nil && !k.allNamespaces {
		namespace, _, err = loader.Namespace()
	}
	if err != nil {
		return nil, "", fmt.Errorf("kubeconfig: %w", err)
	}
	config.UserAgent = "jobgate/" + currentVersion()
	return config, namespace, nil
}

// connect returns a client for a command, which must not wait for ever. It makes no request.
func (k *kubeconfig) connect() (client *cluster.Client, namespace string, err error) {
	config, namespace, err := k.restConfig()
	if err != nil {
		return nil, "", err
	}
	config.Timeout, config.Dial = cmp.Or(config.Timeout, defaultRequestTimeout), (&net.Dialer{Timeout: dialTimeout}).DialContext
	client, err = cluster.NewClient(config)
	return client, namespace, err
}
