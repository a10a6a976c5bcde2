package validation

import (
	"strings"

	"github.com/jobgate/jobgate/internal/text"
)

var rendezvousNeverForms = &Check{
	ID:      "rendezvous-never-forms",
	Level:   Warn,
	Summary: "The pods of a torchrun job cannot meet.",
	Doc: "A command that is copied from a single machine often keeps `--standalone`, a rendezvous address of `localhost`, or " +
		"`--node-rank=0`. The default `static` backend also takes rank 0 and the address 127.0.0.1 if it is given only the other. With more than one node, each pod then waits for the others by itself until torchrun times out.\n\n" +
		"A rank is silent with a backend other than `static`, which ignores it. A template with a single pod is silent, " +
		"because it may be the leader, and so is a call in a branch of a script.",
	Workload: func(p *Pass) {
		for _, l := range p.launches() {
			if l.least > 1 && l.always && podsAtOnce(l.template) > 1 {
				checkRendezvous(p, l)
			}
		}
	},
}

func checkRendezvous(p *Pass, l launch) {
	backend := l.option("rdzv-backend", "PET_RDZV_BACKEND")
	static := backend == "" || backend == "static"
	address := l.option("rdzv-endpoint", "PET_RDZV_ENDPOINT")
	if address == "" && static {
		address = l.option("master-addr", "PET_MASTER_ADDR")
	}
	host, _, _ := strings.Cut(address, ":")
	switch rank := l.option("node-rank", "PET_NODE_RANK"); {
	case l.args.Option("standalone") == "true":
		p.Report(l.path("standalone"), "training never starts: with --standalone, each pod waits for %d nodes by itself. "+
			"Remove it, and give --rdzv-endpoint the name of the first pod.", l.least)
	// On the host's network, or beside another container, something may forward the port.
	case (host == "localhost" || host == "127.0.0.1") && !l.template.Pod().HostNetwork && !hasHelpers(l):
		p.Report(l.path(host), "training never starts: each pod looks for the others at %s, which is itself. Write the name of the first pod.", text.Quote(host))
	case static && isNumber(rank):
		p.Report(l.path("rank"), "training never starts: every pod has node rank %s. Give each pod its own, as in --node-rank=$(%s).",
			rank, completionIndexVariable)
	// With neither an address nor a rank, something else may supply torchrun's variables.
	case !static || address == "" && rank == "" || p.faulted(l.template, gangSizeMismatch):
	case address == "" && !l.template.Pod().HostNetwork && !hasHelpers(l):
		p.Report(l.path("nnodes"), "training never starts: torchrun is given no address, so each pod looks for the others at itself. It does not read MASTER_ADDR. "+
			"Add --master-addr with the name of the first pod.")
	case rank == "":
		p.Report(l.path("nnodes"), "training never starts: torchrun is given no node rank, so every pod takes rank 0. Add --node-rank=$(%s).", completionIndexVariable)
	}
}

func hasHelpers(l launch) bool {
	for c := range l.template.Containers() {
		if c != l.container && (!c.Init || c.Sidecar()) {
			return true
		}
	}
	return false
}

func isNumber(s string) bool {
	return s != "" && strings.Trim(s, "0123456789") == ""
}
