package kimctl

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestKimctl(t *testing.T) {
	// The specs against servers are in test/e2e. These must find none.
	t.Setenv("KUBECONFIG", os.DevNull)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv(gardenVariable, "")
	RegisterFailHandler(Fail)
	RunSpecs(t, "kimctl")
}

type result struct {
	code     int
	out, err string
}

func run(input string, args ...string) result {
	return runAs("kimctl", input, args...)
}

func runAs(program, input string, args ...string) result {
	var out, err strings.Builder
	code := Run(context.Background(), "1.2.3", append([]string{program}, args...), strings.NewReader(input), &out, &err)
	return result{code: code, out: out.String(), err: err.String()}
}

// expectGolden compares with a file in testdata. UPDATE_GOLDEN=1 writes it first.
func expectGolden(name, actual string) {
	GinkgoHelper()
	path := filepath.Join("testdata", name)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		Expect(os.WriteFile(path, []byte(actual), 0o600)).To(Succeed())
	}
	expected, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	Expect(actual).To(Equal(string(expected)))
}

var _ = Describe("The command line", func() {
	DescribeTable("is refused with the cause", func(line string, code int, cause string) {
		r := run("", strings.Fields(line)...)
		Expect(r.err).To(And(HavePrefix("error: "), ContainSubstring(cause)))
		Expect(r).To(Equal(result{code: code, err: r.err}))
	},
		Entry(nil, "status", 1, "found no kubeconfig"),
		Entry(nil, "status -o table", 1, "want one of json, yaml, wide"),
		Entry(nil, "status -l =", 1, "--selector"),
		Entry(nil, "get --region=", 1, `"--region" flag: a value is empty`),
		Entry(nil, "suspend --seed a,,b", 1, "a value is empty"),
		Entry(nil, "unprotect --selector= --provider aws", 1, "would select every Runtime"),
		Entry(nil, "retry --state Broken", 1, `"Broken" is not one of Ready`),
		Entry(nil, "get --reason SeedNotFound", 1, "the filter is --status-reason"),
		Entry(nil, "suspend --reason SeedNotFound", 1, "either NAMEs, or --all, -l or filters"),
		Entry(nil, "protect one --suspended", 1, "either NAMEs, or --all, -l or filters"),
		Entry(nil, "suspend one --until friday", 1, "want a duration such as 12h"),
		Entry(nil, "rollouts pause one --until 2001-01-01", 1, "not in the future"),
		Entry(nil, "reconcile --out-of-sync", 1, "apply their differences in stages"),
		Entry(nil, "rotate --all --revoke", 1, "takes one NAME"),
		Entry(nil, "check one --from 192.0.2.0/24", 1, "want one address"),
		Entry(nil, "check one --user=", 1, "it is empty"),
		Entry(nil, "audit -o xml", 1, "want one of json, yaml, wide, csv"),
		Entry(nil, "describe", 1, "describe takes one NAME"),
		Entry(nil, "render", 1, "render needs -f"),
		Entry(nil, "diff", 2, "either NAMEs, or --all"),
		Entry(nil, "diff --al", 2, "unknown flag"),
		Entry(nil, "rollout", 1, "either NAMEs, or --all"),
		Entry(nil, "rollout --all --wave-size 0", 1, "at least 1"),
		Entry(nil, "rollout --all --kubernetes-version 1.35", 1, "three numbers"),
		Entry(nil, "rollout --all --image-name ubuntu", 1, "needs --image-version"),
		Entry(nil, "rollout --all --from-version 1.34.3", 1, "name a version to upgrade to"),
		Entry(nil, "rollout --all --from-version= --image-version 1.0.0", 1, "--from-version is empty"),
	)

	It("works as a plugin of kubectl", func() {
		Expect(run("", "--version").out).To(Equal("kimctl version 1.2.3\n"))
		Expect(runAs("/bin/kubectl-kim", "", "wait", "--help").out).To(ContainSubstring("kubectl kim wait NAME"))
		Expect(runAs("/bin/kubectl_complete-kim", "", "status", "-o", "").out).To(HavePrefix("json\nyaml\nwide\n"))
	})
})
