package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/jobgate/jobgate/engine"
	"github.com/jobgate/jobgate/internal/text"
)

// configFlag adds --config, and returns a function that builds the engine from it.
func configFlag(cmd *cobra.Command) func() (*engine.Engine, error) {
	path := cmd.Flags().String("config", "", "config `FILE`: levels, repairs, defaults, gates")
	return func() (*engine.Engine, error) {
		if *path == "" {
			return engine.New(engine.Config{}), nil
		}
		file, err := os.Open(*path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		config, err := engine.ParseConfig(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", text.Printable(*path), err)
		}
		return engine.New(config), nil
	}
}
