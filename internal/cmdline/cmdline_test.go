package cmdline_test

import (
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/jobgate/jobgate/internal/cmdline"
)

func bash(script string) cmdline.Line {
	return cmdline.Line{"/bin/bash", "-euo", "pipefail", "-c", "--", script}
}

func TestEndless(t *testing.T) {
	for script, want := range map[string]string{
		"sleep infinity": "sleep",
		"setup || exit 1; exec /usr/sbin/sshd -De":              "sshd",
		"mkdir -p /run/sshd && tini -- env A=1 sshd -D -p 2222": "sshd",
		"trap : TERM INT; sleep infinity & wait":                "sleep",
		"tail -f /dev/null & wait $!":                           "tail",
		"{ work; (tail --follow=name log); }":                   "tail",
		"for i in 1 2; do try && break; done; sleep 'inf'":      "sleep",
		"sleep infinity || true; exit 0":                        "sleep",
		"while :; do date; sleep 5; done":                       cmdline.Loop,
		"while sleep 60; do sync || exit 1; done":               cmdline.Loop,
		". lib.sh; while true; do exit_if_done; done":           "",
		"sleep 3600":                                     "",
		"echo sleep infinity # sshd -D":                  "",
		"sshd; work":                                     "",
		"sshd -D & work":                                 "",
		"sshd -D & work & wait $!":                       "",
		"sshd -D & work & wait -n":                       "",
		"sshd -D -d":                                     "",
		"timeout 60 sleep infinity":                      "",
		"work || sleep infinity":                         "",
		`[ -n "$DEBUG" ] && echo held && sleep infinity`: "",
		"hostname | grep -q worker && sshd -D || mpirun solve":       "",
		"if leader; then exec mpirun solve; fi; sshd -D":             "",
		"if leader; then mpirun solve; exit $?; fi; sshd -D":         "",
		"(await-done; kill 1) & sleep infinity":                      "",
		"tail -f log | grep -q ready":                                "",
		"tail --pid=7 -f /dev/null":                                  "",
		"tail -n 5 file":                                             "",
		"while true; do ready && break; done":                        "",
		"while true; do ready && exit; done":                         "",
		"while ! ready; do sleep 1; done":                            "",
		"finish() { exit 0; }; while true; do ready && finish; done": "",
		"hold() { sleep infinity; }; work":                           "",
		"cat <<EOF\nsleep infinity\nEOF":                             "",
		"cloud-sql-proxy --version":                                  "",
		"sleep infinity; (":                                          "",
	} {
		if got := bash(script).Endless(); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestScriptsPastTheLimitsAreNotRead(t *testing.T) {
	const sleep = "sleep infinity"
	nested := func(depth int) string { return strings.Repeat("( ", depth) + sleep + strings.Repeat(" )", depth) }
	padded := func(size int) string { return sleep + strings.Repeat(" ", size-len(sleep)) }
	for script, want := range map[string]string{
		nested(1000): "sleep", nested(20_000): "",
		padded(cmdline.MaxWordBytes): "sleep", padded(cmdline.MaxWordBytes + 1): "",
		strings.Repeat("a && ", 1000) + sleep: "sleep", strings.Repeat("a && ", 20_000) + sleep: "",
		strings.Repeat("if a; then ", 1000) + "b" + strings.Repeat("; fi", 1000) + "; " + sleep: "sleep",
		"python - <<'END'\n" + strings.Repeat("print({'a': f(1)})\n", 5000) + "END\n" + sleep:   "sleep",
	} {
		if got := bash(script).Endless(); got != want {
			t.Errorf("a script of %d bytes: got %q, want %q", len(script), got, want)
		}
	}
}

func TestTorchrunOptions(t *testing.T) {
	for script, want := range map[string]string{
		"torchrun --nnodes=2 --nnodes 3 a.py --nnodes=4":               "3",
		"python3 -m torch.distributed.launch --use_env --nnode 2 a.py": "2",
		`torchrun -m --standalone "--nnodes=${N}:$(M)" a`:              "$(N):$(M)",
		"torchrun --nnodes=${N:-2} a.py":                               cmdline.Computed,
		"torchrun --nnodes=${#N} a.py":                                 cmdline.Computed,
		". env.sh; torchrun --nnodes=$N a.py":                          cmdline.Computed,
		"torchrun $FLAGS a.py":                                         cmdline.Computed,
		"torchrun $DIR/a.py --nnodes=2":                                "",
	} {
		calls := bash(script).Calls()
		args, found := calls[slices.IndexFunc(calls, func(call cmdline.Call) bool { return call.Mentions("torch") })].Torchrun()
		if got := args.Option("nnodes"); !found || got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestPodHosts(t *testing.T) {
	for text, want := range map[string][]string{
		"a-0.b,tcp://c-d-1-2.e.ns.svc:80 u@f-3.g.": {"a-0.b", "c-d-1-2.e.ns.svc", "f-3.g"},
		"a-0.b.$NS.svc": nil,
		"$a-0.b ${a}-0.b $(a)b-0.c /a-0.b a_b-0.c a-0.$b a-0.b_c a-0.b-$c a.b-0.c a-.b 1.2": nil,
	} {
		var got []string
		for host := range cmdline.PodHosts(text) {
			got = append(got, host.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNoScriptTakesALargeStack(t *testing.T) {
	// Going past this ends the test binary.
	defer debug.SetMaxStack(debug.SetMaxStack(16 << 20))
	for _, c := range [][2]string{{"", "("}, {"", "{ "}, {"", "if "}, {"", "$("}, {"", "${a:-"}, {"", "time "}, {"a", "|a"}, {"a", "&&a"}, {"echo $((", "!"}, {"echo $((1", "+1"}, {"[[ ", "! "}} {
		script := "sleep infinity; " + c[0] + strings.Repeat(c[1], (cmdline.MaxWordBytes-100)/len(c[1]))
		if calls := bash(script).Calls(); calls != nil {
			t.Errorf("%q: got %d calls", c, len(calls))
		}
	}
}
