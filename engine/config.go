package engine

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/jobgate/jobgate/defaulting"
	"github.com/jobgate/jobgate/internal/gates"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/validation"
)

// Config is what `serve` and `check` share. Its zero value is the default.
type Config struct {
	// Checks and Repairs hold only what differs from the default.
	Checks  map[string]validation.Level
	Repairs map[string]bool

	TTLSecondsAfterFinished *int32
	IgnoreDisruptions       bool

	// KubernetesVersion is nil for the one that jobgate is built with.
	KubernetesVersion *version.Version
	FeatureGates      map[string]bool

	HarmlessWebhooks []string
}

// ParseConfig reads a config file. It refuses anything that it does not understand.
func ParseConfig(file io.Reader) (Config, error) {
	config := Config{Checks: map[string]validation.Level{}, Repairs: map[string]bool{}, FeatureGates: map[string]bool{}}
	decoder := yaml.NewDecoder(file)
	var root, extra yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return config, nil
	} else if err != nil {
		return config, err
	}
	for {
		if err := decoder.Decode(&extra); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return config, err
		} else if extra.Content[0].ShortTag() != "!!null" {
			return config, fmt.Errorf("line %d: a config is one YAML document, and a second starts here", extra.Line)
		}
	}

	err := eachKey(root.Content[0], "key", []string{"checks", "repairs", "defaults", "kubernetesVersion", "featureGates", "cluster"}, func(section string, node *yaml.Node) error {
		switch section {
		case "checks":
			return eachKey(node, "check", validation.IDs(), config.parseLevel)
		case "repairs":
			return eachKey(node, "repair", repairIDs(defaulting.Repairs), switchesIn(config.Repairs))
		case "defaults":
			return eachKey(node, "default", []string{"ttlSecondsAfterFinished", "ignoreDisruptions"}, config.parseDefault)
		case "cluster":
			return eachKey(node, "key", []string{"harmlessWebhooks"}, func(key string, list *yaml.Node) (err error) {
				config.HarmlessWebhooks, err = parseValue[[]string](key, list, nil, "a list of names")
				return err
			})
		case "kubernetesVersion":
			return config.parseVersion(node)
		default:
			return eachKey(node, "feature gate", gates.Names(), switchesIn(config.FeatureGates))
		}
	})
	return config, err
}

// eachKey visits a mapping whose keys must be among known, and returns all the errors in it.
func eachKey(mapping *yaml.Node, what string, known []string, visit func(key string, value *yaml.Node) error) error {
	if mapping.ShortTag() == "!!null" {
		return nil
	}
	if mapping.ShortTag() != "!!map" {
		return fmt.Errorf("line %d: expected a mapping, with one %s to a line", mapping.Line, what)
	}
	var entries map[string]yaml.Node
	if err := mapping.Decode(&entries); err != nil {
		return err
	}
	var errs []error
	for _, key := range slices.SortedFunc(maps.Keys(entries), func(a, b string) int { return entries[a].Line - entries[b].Line }) {
		value := entries[key]
		if slices.Contains(known, key) {
			errs = append(errs, visit(key, &value))
		} else if home := homeOf(key); home != "" {
			errs = append(errs, fmt.Errorf("line %d: %s belongs under %s", keyLine(mapping, key), key, home))
		} else {
			errs = append(errs, fmt.Errorf("line %d: %w", keyLine(mapping, key), text.Unknown(what, key, known)))
		}
	}
	return errors.Join(errs...)
}

// homeOf says where an id is set, for one that was put elsewhere.
func homeOf(id string) string {
	switch {
	case slices.Contains(validation.IDs(), id):
		return "checks"
	case slices.Contains(repairIDs(defaulting.Repairs), id):
		return "repairs"
	case id == defaulting.DefaultTTL.ID:
		return "defaults, as ttlSecondsAfterFinished"
	case id == defaulting.IgnoreDisruptions.ID:
		return "defaults, as ignoreDisruptions"
	default:
		return ""
	}
}

func keyLine(mapping *yaml.Node, key string) int {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[0].Line
		}
	}
	return mapping.Line
}

// parseValue decodes a value that must be present and valid.
func parseValue[T any](key string, node *yaml.Node, valid func(T) bool, want string) (T, error) {
	var value T
	if node.ShortTag() == "!!null" || node.ShortTag() == "!!float" || node.Decode(&value) != nil || valid != nil && !valid(value) {
		return value, fmt.Errorf("line %d: %s must be %s, not %s", node.Line, key, want, text.Quote(strings.TrimSpace(node.Value)))
	}
	return value, nil
}

func (c *Config) parseLevel(id string, node *yaml.Node) (err error) {
	valid := func(level validation.Level) bool {
		return level == validation.Deny || level == validation.Warn || level == validation.Off
	}
	c.Checks[id], err = parseValue(id, node, valid, "deny, warn or off")
	return err
}

func (c *Config) parseDefault(key string, node *yaml.Node) (err error) {
	if key == "ignoreDisruptions" {
		c.IgnoreDisruptions, err = parseSwitch(key, node)
		return err
	}
	c.TTLSecondsAfterFinished, err = parseValue(key, node, func(ttl *int32) bool { return *ttl >= 0 }, "a whole number of seconds from 0 to 2147483647")
	return err
}

// parseVersion reads the text as it is written, since YAML would take 1.30 for the number 1.3.
func (c *Config) parseVersion(node *yaml.Node) (err error) {
	if c.KubernetesVersion, err = version.ParseGeneric(node.Value); err != nil || c.KubernetesVersion.Major() != 1 || c.KubernetesVersion.Minor() < oldestMinor {
		return fmt.Errorf("line %d: kubernetesVersion must be a version from 1.%d on, such as \"1.34\", not %s", node.Line, oldestMinor, text.Quote(node.Value))
	}
	return nil
}

// oldestMinor is the first release with the matchConditions that the webhook's configuration needs.
const oldestMinor = 30

func parseSwitch(key string, node *yaml.Node) (bool, error) {
	return parseValue[bool](key, node, nil, "on or off (or true or false)")
}

func switchesIn(switches map[string]bool) func(string, *yaml.Node) error {
	return func(key string, node *yaml.Node) (err error) {
		switches[key], err = parseSwitch(key, node)
		return err
	}
}

func repairIDs(repairs []*defaulting.Repair) []string {
	return lists.Map(repairs, func(repair *defaulting.Repair) string { return repair.ID })
}
